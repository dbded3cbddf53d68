package eval

import (
	"cmp"
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/internal/engine/logic"
)

// Slice is a slice or array. Each item has a guard of its own, so that a run of conditional
// appends gives one slice and not one for each path.
type Slice struct {
	items []item
	used  *int // how much of the array behind items some slice uses
	// Open is set when there may be more items, anywhere.
	Open     bool
	shuffled bool // the order is not known
	mayBeNil bool
	// shared counts the first items, whose cells are also those of the slice that this one was appended to.
	// A program must expect append to copy them, and unshare does so before one of them changes.
	shared int
	cutoff *limit.Cutoff // what made it open, if a limit did
	At     ir.Loc

	// settled is a guard under which the first counted items were found present, so that a loop
	// that indexes the slice does not look at each of them on every turn.
	settled logic.Guard
	counted int
	// length is the length that was found not to be known under the guard measured.
	length   *Unknown
	measured logic.Guard
}

type item struct {
	when logic.Guard
	cell *Cell
}

// NewSlice returns a slice of values.
func (m *Machine) NewSlice(values ...Value) *Slice {
	s := &Slice{items: make([]item, len(values))}
	cells := make([]Cell, len(values))
	m.steps += len(values)
	for i, v := range values {
		cells[i] = *m.NewCell(v)
		s.items[i] = item{logic.True, &cells[i]}
	}
	return s
}

// AsSlice returns what is known of the slice v.
func (m *Machine) AsSlice(v Value) *Slice {
	switch v := Unbox(v).(type) {
	case *Slice:
		return v
	case Nil:
		return &Slice{mayBeNil: true}
	case *Choice:
		if s, ok := m.Each(v, func(v Value) Value { return m.AsSlice(v) }).(*Slice); ok {
			return s
		}
	default:
		m.Escape(v)
	}
	return &Slice{Open: true, mayBeNil: true, cutoff: derived(v).cutoff}
}

// Append returns s with v added on the current paths.
func (m *Machine) Append(s *Slice, v Value) *Slice {
	out := *s
	if out.used == nil || *out.used != len(s.items) {
		m.steps += len(s.items) / 8
		out.items, out.used = slices.Clip(s.items), new(int)
	}
	out.shared = len(s.items)
	out.items = append(out.items, item{m.Guard, m.NewCell(v)})
	*out.used = len(out.items)
	return &out
}

// unshare gives s cells of its own.
func (m *Machine) unshare(s *Slice) {
	if s.shared == 0 {
		return
	}
	m.steps += len(s.items)
	s.items, s.used = slices.Clone(s.items), nil
	for i := range min(s.shared, len(s.items)) {
		s.items[i].cell = new(*s.items[i].cell)
	}
	s.shared = 0
}

// Concat returns the items of a followed by those of b.
func (m *Machine) Concat(a, b Value) *Slice {
	out := *m.AsSlice(a)
	s := &out
	tail := m.AsSlice(b)
	if len(s.items)+len(tail.items) > limit.Size.Value {
		return m.AsSlice(m.CutOff(limit.Size, s, tail))
	}
	m.Items(tail, func(v Value) { s = m.Append(s, v) })
	s.Open, s.shuffled, s.cutoff = s.Open || tail.Open, s.shuffled || tail.shuffled, cmp.Or(s.cutoff, tail.cutoff)
	return s
}

// Items calls f for each known item of the slice v, under its guard, and reports whether there may be others.
func (m *Machine) Items(v Value, f func(Value)) (open bool) {
	s := m.AsSlice(v)
	for _, it := range s.items {
		m.steps++
		m.Under(it.when, func() { f(m.Narrow(it.cell.value)) })
	}
	return s.Open
}

// Exact returns the items of v, if on the current paths they and their order are known.
func (m *Machine) Exact(v Value) ([]Value, bool) {
	s := m.AsSlice(v)
	items, ok := m.present(s)
	values := make([]Value, len(items))
	for i, it := range items {
		values[i] = m.Narrow(it.cell.value)
	}
	return values, ok && !s.shuffled
}

// present returns the items of s that may be there on the current paths, and whether just those are.
func (m *Machine) present(s *Slice) (items []item, exact bool) {
	if !m.Logic.Implies(m.Guard, s.settled) {
		s.settled, s.counted = m.Guard, 0
	}
	for s.counted < len(s.items) && m.Logic.Implies(s.settled, s.items[s.counted].when) {
		s.counted++
	}
	items, exact = s.items[:s.counted:s.counted], !s.Open
	for _, it := range s.items[s.counted:] {
		m.steps++
		holds, decided := m.Decide(it.when)
		if holds || !decided {
			items = append(items, it)
		}
		exact = exact && decided
	}
	return items, exact
}

// Shuffle tells that the order of the slice v changes in place.
func Shuffle(v Value) {
	if s, ok := Unbox(v).(*Slice); ok {
		s.shuffled = true
	}
}

func (m *Machine) joinSlices(alts []Alt) *Slice {
	out, when := *m.AsSlice(alts[0].Value), alts[0].When
	for _, alt := range alts[1:] {
		a, b := out, m.AsSlice(alt.Value)
		if cutoff := m.exhausted(); cutoff != nil {
			return m.AsSlice(m.giveUp(cutoff, &Choice{alts}))
		}
		common := min(len(a.items), len(b.items))
		if common > 0 && &a.items[0] != &b.items[0] {
			common = 0
			for common < min(len(a.items), len(b.items)) && a.items[common] == b.items[common] {
				common++
			}
		}
		only := func(items []item, when logic.Guard) []item {
			items = slices.Clone(items[common:])
			for i := range items {
				items[i].when = m.Logic.And(items[i].when, when)
			}
			return items
		}
		onlyA, onlyB := only(a.items, when), only(b.items, alt.When)
		m.steps += len(onlyA) + len(onlyB)
		switch {
		case len(onlyB) == 0 && slices.Equal(onlyA, a.items[common:]):
		case len(onlyA) == 0 && slices.Equal(onlyB, b.items[common:]):
			out = *b
		case len(onlyA)+len(onlyB) > limit.Size.Value:
			return m.AsSlice(m.CutOff(limit.Size, &a, b))
		default:
			out.items, out.used, out.counted = slices.Concat(a.items[:common], onlyA, onlyB), nil, 0
		}
		out.Open, out.shuffled, out.mayBeNil = a.Open || b.Open, a.shuffled || b.shuffled, a.mayBeNil || b.mayBeNil
		out.cutoff, when = cmp.Or(a.cutoff, b.cutoff), m.Logic.Or(when, alt.When)
	}
	return &out
}

func (m *Machine) sliceLen(s *Slice) Value {
	if s.length != nil && s.length.lenOf == s && m.Logic.Implies(m.Guard, s.measured) {
		return s.length
	}
	items, exact := m.present(s)
	if exact {
		return Int(len(items))
	}
	some := logic.False
	summed := min(len(items), limit.ConditionNodes.Value/3)
	for _, it := range items[:summed] {
		some = m.Logic.Or(some, m.Logic.Restrict(it.when, m.Guard))
	}
	if s.Open {
		some = m.Logic.Or(some, m.lostAtom(s.cutoff))
	} else if summed < len(items) {
		some = m.Logic.Or(some, m.lostAtom(m.cutoffHere(limit.ConditionNodes)))
	}
	s.length = &Unknown{cutoff: s.cutoff, counts: true, lenOf: s, askedZero: true, zero: some.Not(), other: some.Not()}
	s.measured = m.Guard
	return s.length
}

// element returns a pointer to s[index].
func (m *Machine) element(s *Slice, index Value) Value {
	if u, ok := index.(*Unknown); ok && u.slot > 0 && int(u.slot) <= len(s.items) && parallel(s, u.lenOf, int(u.slot)-1) {
		return &Ptr{Cell: s.items[u.slot-1].cell}
	}
	if i, ok := Integer(index); ok && !s.shuffled {
		if items, exact := m.present(s); exact && i >= 0 && i < len(items) {
			return &Ptr{Cell: items[i].cell}
		}
	}
	if s.Open || len(s.items) == 0 {
		return m.giveUp(s.cutoff, s)
	}
	if len(s.items) >= limit.Alternatives.Value/2 {
		return m.CutOff(limit.Alternatives, s)
	}
	pick, rest := Lost(), logic.True
	var alts []Alt
	for i, it := range s.items {
		when := m.Logic.And(it.when, m.Equal(pick, Int(i)))
		alts, rest = append(alts, Alt{when, &Ptr{Cell: it.cell}}), m.Logic.And(rest, when.Not())
	}
	return m.Join(append(alts, Alt{rest, Nil{}})...)
}

// parallel reports whether an index into t at slot is one into s as well.
func parallel(s, t *Slice, slot int) bool {
	return s == t || len(s.items) == len(t.items) && s.items[slot].when == t.items[slot].when
}

func (m *Machine) reslice(v, low, high Value) Value {
	bounds := func(n int) (int, int, bool) {
		lo, hi, okLow, okHigh := 0, n, true, true
		if low != nil {
			lo, okLow = Integer(low)
		}
		if high != nil {
			hi, okHigh = Integer(high)
		}
		return lo, hi, okLow && okHigh && 0 <= lo && lo <= hi && hi <= n
	}
	switch v := v.(type) {
	case *Const:
		if lo, hi, ok := bounds(len(v.Text)); ok {
			return v.Derive(v.Text[lo:hi])
		}
	case Nil:
		return v
	case *Slice:
		if low == nil && high == nil {
			return v
		}
		items, exact := m.present(v)
		if lo, hi, ok := bounds(len(items)); ok && (hi == 0 && high != nil || exact && !v.shuffled) {
			return &Slice{items: items[lo:hi:hi], mayBeNil: true}
		}
		out := &Slice{Open: v.Open, mayBeNil: true}
		for _, it := range items {
			out.items = append(out.items, item{m.Logic.And(it.when, m.Logic.Atom(logic.Lost)), it.cell})
		}
		return out
	case *Unknown:
		if high == nil { // with one, it is the capacity that counts
			m.demand(v, low, -1)
		}
		m.Escape(v)
	default:
		m.Escape(v)
	}
	return partOf(v)
}

// Reorder lets order rearrange the items of s, if they are known, and reports whether it did.
func (m *Machine) Reorder(s *Slice, order func([]Value) bool) bool {
	m.unshare(s)
	items, exact := m.present(s)
	values, _ := m.Exact(s)
	if !exact || !order(values) {
		return false
	}
	for i, it := range items {
		m.Store(&Ptr{Cell: it.cell}, values[i])
	}
	s.shuffled = false
	return true
}
