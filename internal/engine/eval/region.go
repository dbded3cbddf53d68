package eval

// A region is a stretch of evaluation whose changes to older cells can be undone.
type region struct {
	id    int32
	trail []change
}

// A change is that of a cell, or else the opening of a map.
type change struct {
	cell          *Cell
	before, after Value
	region        int32
	opened        *Map
}

// permanent is the region of cells whose changes are never undone.
const permanent = -1

func (m *Machine) write(c *Cell, v Value) {
	if c.region != m.region.id && m.region.id != 0 && c.region != permanent {
		m.region.trail = append(m.region.trail, change{cell: c, before: c.value, region: c.region})
		c.region = m.region.id
	}
	c.value = v
}

// open tells that a map may have entries that are not known.
func (m *Machine) open(mp *Map) {
	if !mp.Open && mp.region != m.region.id && m.region.id != 0 {
		m.region.trail = append(m.region.trail, change{opened: mp})
	}
	mp.Open = true
}

// undoing runs f, undoes its changes to older cells and maps, and returns them.
func (m *Machine) undoing(f func()) []change {
	outer := m.region
	m.regions++
	inner := &region{id: m.regions}
	m.region = inner
	f()
	m.region = outer
	changes := inner.trail[:0]
	for _, ch := range inner.trail {
		switch {
		case ch.opened != nil:
			ch.opened.Open = false
		case ch.cell.region != inner.id: // an earlier entry has restored it
			continue
		default:
			ch.after, ch.cell.value, ch.cell.region = ch.cell.value, ch.before, ch.region
		}
		changes = append(changes, ch)
	}
	if len(changes) > 0 {
		m.exposure.renew()
	}
	return changes
}
