package eval

import "slices"

// A map whose keys are pointers is a program's way to attach something of its own to a library's value.
// Its entries are known as long as they are only stored and looked up by a known pointer.

// attachment is an entry whose key is a pointer.
type attachment struct {
	key  *Ptr
	cell *Cell
}

func (mp *Map) attached(key *Ptr) *Cell {
	if i := slices.IndexFunc(mp.attachments, func(a attachment) bool { return a.key.Same(key) }); i >= 0 {
		return mp.attachments[i].cell
	}
	return nil
}

// attach stores v under key. It reports false if the key is no pointer, or other code may see the entry.
func (m *Machine) attach(mp *Map, key, v Value) bool {
	ptr, ok := key.(*Ptr)
	if !ok {
		m.detach(mp)
		return false
	}
	cell, private := mp.attached(ptr), mp.stamp == 0 && !mp.Open
	if cell == nil && private {
		cell = mp.newCell()
		mp.attachments = append(mp.attachments, attachment{ptr, cell})
	}
	if cell != nil {
		m.set(cell, m.assigned(cell, cell.value, v))
	}
	return private
}

// detach gives up on the entries whose keys are pointers.
func (m *Machine) detach(mp *Map) {
	all := mp.attachments
	mp.attachments, mp.Open = nil, mp.Open || len(all) > 0 // for good, as the entries do not come back
	for _, a := range all {
		m.Escape(a.key, a.cell.value)
	}
}
