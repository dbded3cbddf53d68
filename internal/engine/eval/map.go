package eval

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/internal/engine/logic"
)

// Map is a map. It keeps the entries whose keys are constants, in the order they were added.
type Map struct {
	// Open is set when there may be other entries.
	Open bool
	At   ir.Loc

	entries     []entry
	attachments []attachment
	index       map[string]int // made once the map is large
	born        logic.Guard
	region      int32
	stamp       uint32
	public      bool // as a Cell is
}

type entry struct {
	key  *Const
	cell *Cell
}

// Indexer is a host value that stands for a map.
type Indexer interface {
	// Lookup returns the value under key, which is zero when there is none, and when there is one.
	Lookup(key, zero Value, at ir.Loc) (Value, logic.Guard)
	// Put tells of a store under key, or with a nil v of a delete.
	Put(key, v Value)
}

// Keyer is a host value that can be a map's key.
type Keyer interface{ MapKey() *Const }

func constantKey(key Value) (*Const, bool) {
	if keyer, ok := key.(Keyer); ok {
		return keyer.MapKey(), true
	}
	k, ok := Unbox(key).(*Const)
	return k, ok
}

// NewMap returns an empty map.
func (m *Machine) NewMap() *Map { return &Map{born: m.Guard, region: m.region.id} }

// Empty reports whether no entry of the map is known.
func (mp *Map) Empty() bool { return len(mp.entries) == 0 }

func (mp *Map) find(key string) *Cell {
	if mp.index != nil {
		if i, ok := mp.index[key]; ok {
			return mp.entries[i].cell
		}
		return nil
	}
	for _, e := range mp.entries {
		if e.key.Text == key {
			return e.cell
		}
	}
	return nil
}

func (mp *Map) newCell() *Cell {
	return &Cell{value: absent{}, born: mp.born, region: mp.region, made: mp.region, stamp: mp.stamp, public: mp.public}
}

func (mp *Map) add(key *Const) *Cell {
	cell := mp.newCell()
	mp.entries = append(mp.entries, entry{key, cell})
	const large = 16
	if mp.index == nil && len(mp.entries) > large {
		mp.index = map[string]int{}
	}
	for i := len(mp.index); mp.index != nil && i < len(mp.entries); i++ {
		mp.index[mp.entries[i].key.Text] = i
	}
	return cell
}

// Put stores v under key in the map target, on the current paths. A nil v deletes the key.
func (m *Machine) Put(target, key, v Value) {
	m.Do(target, func(target Value) {
		switch mp := Unbox(target).(type) {
		case *Map:
			m.Do(key, func(key Value) { m.put(mp, key, v) })
		case Indexer:
			mp.Put(key, v)
		default:
			m.Escape(key, v)
		}
	})
}

func (m *Machine) put(mp *Map, key, v Value) {
	k, known := constantKey(key)
	stored := v
	if v == nil {
		stored = absent{}
	}
	switch {
	case known:
		cell := mp.find(k.Text)
		if cell == nil {
			cell = mp.add(k)
		}
		m.set(cell, m.assigned(cell, cell.value, stored))
	case m.attach(mp, key, stored), m.putsBack(mp, key, v):
	case v != nil:
		m.open(mp)
		m.expose(Exposure{How: Escaped, Cutoff: derived(key).cutoff}, key, v)
	default:
		for _, e := range mp.entries {
			m.Under(m.Equal(key, e.key), func() { m.put(mp, e.key, nil) })
		}
	}
}

// putsBack reports whether v is what a lookup of a key that is not known has given: whichever entry the key picks, or else nil.
func (m *Machine) putsBack(mp *Map, key, v Value) bool {
	u, unknown := key.(*Unknown)
	found, isChoice := v.(*Choice)
	return unknown && isChoice && !slices.ContainsFunc(found.Alts, func(alt Alt) bool {
		return alt.Value != (Nil{}) && !slices.ContainsFunc(u.equals, func(e equality) bool {
			cell := mp.find(e.key)
			return cell != nil && same(cell.value, alt.Value) && m.Logic.Implies(m.Logic.And(m.Guard, alt.When), e.when)
		})
	})
}

// Lookup returns the value under key in the map from, or else zero, and when there is one.
func (m *Machine) Lookup(from, key, zero Value, at ir.Loc) (Value, logic.Guard) {
	both := m.Each(from, func(from Value) Value {
		return m.Each(key, func(key Value) Value {
			v, has := m.lookup(from, key, zero, at)
			return Tuple{v, Bool(has)}
		})
	})
	return Part(both, 0), m.Truth(Part(both, 1))
}

func (m *Machine) lookup(from, key, zero Value, at ir.Loc) (Value, logic.Guard) {
	k, known := constantKey(key)
	if u, ok := key.(*Unknown); ok && u.Watcher != nil {
		u.Watcher.Compared(Unbox(from), m.where())
	}
	switch from := Unbox(from).(type) {
	case Nil:
		return zero, logic.False
	case Indexer:
		return from.Lookup(key, zero, at)
	case *Unknown:
		if known {
			return from.part("[" + k.Text), m.Truth(from.part("?" + k.Text))
		}
		return derived(from, key), m.Truth(derived(from, key))
	case *Map:
		var v Value = absent{}
		ptr, byPointer := key.(*Ptr)
		_, compares := key.(Comparer)
		if !byPointer {
			m.detach(from)
		}
		switch {
		case byPointer:
			if cell := from.attached(ptr); cell != nil {
				v = m.Narrow(cell.value)
			}
		case known:
			if cell := from.find(k.Text); cell != nil {
				v = m.Narrow(cell.value)
			}
		case !from.Empty() && !compares && !derived(key).free && !slices.ContainsFunc(from.entries, func(e entry) bool { return m.leadsToLibrary(e.cell.value) }):
			// Under a lost key, each entry would be under a lost condition, which proves nothing.
			for _, e := range from.entries {
				m.Escape(e.cell.value)
			}
			lost := derived(key)
			return lost, m.Truth(lost.derive())
		case len(from.entries) < limit.Alternatives.Value:
			alts, rest := []Alt{}, logic.True
			for _, e := range from.entries {
				when := m.Logic.And(rest, m.Equal(key, e.key))
				alts, rest = append(alts, Alt{when, e.cell.value}), m.Logic.And(rest, when.Not())
			}
			v = m.Narrow(m.Join(append(alts, Alt{rest, v})...))
		default:
			lost := m.CutOff(limit.Alternatives, from)
			return lost, m.Truth(lost.derive())
		}
		has := m.Holds(v, isPresent)
		if holds, _ := m.Decide(has); !holds && from.Open {
			zero, has = Lost(), m.Logic.Or(has, m.Logic.Atom(logic.Lost))
		}
		return m.Each(v, func(v Value) Value {
			if v == (absent{}) {
				return zero
			}
			return v
		}), has
	}
	return Lost(), m.Logic.Atom(logic.Lost)
}

func isPresent(v Value) logic.Guard { return logic.Of(v != absent{}) }

// Entries calls f for each known entry of the map v, under its guard, and reports whether there may be others.
func (m *Machine) Entries(v Value, f func(key *Const, v Value)) (open bool) {
	m.Do(Unbox(v), func(v Value) {
		switch mp := v.(type) {
		case *Map:
			m.detach(mp)
			for _, e := range mp.entries {
				m.steps++
				m.Under(m.Holds(e.cell.value, isPresent), func() { f(e.key, m.Narrow(e.cell.value)) })
			}
			open = open || mp.Open
		case Nil:
		default:
			m.Escape(v)
			open = true
		}
	})
	return open
}

// Keys returns the keys of the map v as a slice.
func (m *Machine) Keys(v Value) *Slice {
	keys := new(Slice)
	open := m.Entries(v, func(key *Const, _ Value) { keys = m.Append(keys, key) })
	keys.Open, keys.shuffled = open, true
	return keys
}
