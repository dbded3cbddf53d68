package eval

import "slices"

// A map whose keys are pointers, or a library's structs, is a program's way to attach something of its own to a library's value.
// Its entries are known as long as they are only stored, ranged over, and looked up by a known pointer.

// attachment is an entry with such a key.
type attachment struct {
	key  Value
	cell *Cell
}

func (mp *Map) attached(key Value) *Cell {
	if i := slices.IndexFunc(mp.attachments, func(a attachment) bool { return same(a.key, key) }); i >= 0 {
		return mp.attachments[i].cell
	}
	return nil
}

// attach stores v under key. It reports false if the key is of another kind, or other code may see the entry.
func (m *Machine) attach(mp *Map, key, v Value) bool {
	_, isPointer := key.(*Ptr)
	if s, isStruct := key.(*Struct); !isPointer && (!isStruct || s.Tag == nil || v == absent{}) {
		m.detach(mp)
		return false
	}
	cell, private := mp.attached(key), mp.stamp == 0 && !mp.Open
	if cell == nil && private {
		cell = mp.newCell()
		mp.attachments = append(mp.attachments, attachment{key, cell})
	}
	if cell != nil {
		m.set(cell, m.assigned(cell, cell.value, v))
	}
	return private
}

// rangeOverAttachments takes a turn for each entry of a map that has no others, and reports whether mp is such a map.
func (m *Machine) rangeOverAttachments(mp *Map, turn func(key, value Value)) bool {
	if len(mp.attachments) == 0 || len(mp.entries) > 0 || mp.Open || m.spent() != nil {
		return false
	}
	for _, a := range mp.attachments {
		m.steps++
		m.Under(m.Holds(a.cell.value, isPresent), func() { turn(a.key, m.Narrow(a.cell.value)) })
	}
	return true
}

// detach gives up on the attachments.
func (m *Machine) detach(mp *Map) {
	all := mp.attachments
	mp.attachments, mp.Open = nil, mp.Open || len(all) > 0 // for good, as the entries do not come back
	for _, a := range all {
		m.Escape(a.key, a.cell.value)
	}
}
