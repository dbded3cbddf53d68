package eval

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
)

// How far loops are unrolled, when they are not over a known table.
const (
	maxTurns        = 1 << 16
	maxUnsureTurns  = 16 // turns that some paths may leave from, or that only the path so far calls for
	maxEndlessTurns = 8  // turns of a loop without a condition
)

func (m *Machine) loop(n *ir.Node) {
	body, cond, post := n.Kids[1], n.Kids[2], n.Kids[3]
	test := func() logic.Guard {
		if cond == nil {
			return logic.True
		}
		return m.Truth(m.eval(cond))
	}
	turn := func() {
		if m.exec(body); m.Guard != logic.False {
			m.exec(post)
		}
	}
	for turns, unsure := 0, 0; turns < maxTurns && unsure < maxUnsureTurns && !m.spent(); turns++ {
		goesOn := test()
		holds, decided := m.Decide(goesOn)
		if decided && !holds {
			if turns == 0 {
				m.skip(body)
			}
			return
		}
		if !decided || cond == nil && (unsure > 0 || turns >= maxEndlessTurns) {
			break
		}
		before := m.Guard
		if turn(); m.Guard != before || goesOn != logic.True {
			unsure++
		}
	}
	m.repeat(n, logic.Lost, func() { m.Under(test(), turn) })
}

// repeat runs turn once, for all the turns of a loop that is not unrolled, which may be none.
func (m *Machine) repeat(n *ir.Node, kind logic.Kind, turn func()) {
	if m.Guard == logic.False {
		return
	}
	for _, variable := range n.Kids[0].Kids {
		if cell := m.frame.slots[variable.N]; cell != nil {
			if _, isStruct := cell.value.(*Struct); !isStruct {
				m.write(cell, m.widen(m.Narrow(cell.value)))
			}
		}
	}
	m.inRegion(func() { m.Under(m.Logic.Atom(kind), turn) }, func(before, after Value) Value {
		if before == (absent{}) {
			return after
		}
		return m.differing(before, after, func(_, after Value) Value { return m.widen(after) })
	})
}

func (m *Machine) rangeOver(n *ir.Node, operand Value) {
	frame, ran := m.frame, false
	turn := func(key, value Value) {
		ran = true
		m.assignTo(n.Kids[3], key, ir.Loc{})
		m.assignTo(n.Kids[4], value, ir.Loc{})
		m.exec(n.Kids[1])
	}
	unknownTurns := func() {
		unknown := unknownFrom(operand)
		m.repeat(n, unknown.kind(), func() { turn(unknown.part("key"), unknown.part("value")) })
	}
	switch v := operand.(type) {
	case Nil:
	case *Slice:
		if n.Has(ir.Yields) { // an adapter's stand-in for an iterator over values
			m.rangeOverSlice(v, func(_, value Value) { turn(value, value) }, unknownTurns)
		} else {
			m.rangeOverSlice(v, turn, unknownTurns)
		}
	case *Map:
		idle, cut := m.watchIdling(len(v.entries)), false
		open := m.Entries(v, func(key *Const, value Value) {
			if m.credit(value); cut || m.spent() || idle() {
				cut = true
			} else {
				turn(key, value)
			}
		})
		if cut {
			m.exhaust()
			m.Escape(v)
		}
		if open || cut {
			unknownTurns()
		}
	case *Closure, *Func:
		m.Call(v, 0, &Native{Run: func(c *Call) Value {
			inner := m.frame
			m.frame = frame
			args := slices.Concat(c.Args, []Value{Lost(), Lost()})
			turn(args[0], args[1])
			m.frame = inner
			return Truth(true)
		}})
	default:
		if u, ok := v.(*Unknown); ok && u.lenOf != nil && n.Has(ir.Counted) {
			m.rangeOverSlice(u.lenOf, turn, unknownTurns)
			break
		}
		count, ok := Integer(v)
		i := 0
		for ; ok && i < min(count, maxTurns) && m.Guard != logic.False && !m.spent(); i++ {
			m.credit(zeroNumber)
			turn(Int(i), Nil{})
		}
		if !ok || i < count {
			m.Escape(v)
			unknownTurns()
		}
	}
	if !ran {
		m.skip(n.Kids[1])
	}
}

func (m *Machine) rangeOverSlice(s *Slice, turn func(key, value Value), unknownTurns func()) {
	index, counted := 0, !s.Open && !s.shuffled
	idle := m.watchIdling(len(s.items))
	for slot, it := range s.items {
		if m.credit(it.cell.value); m.spent() || idle() {
			m.exhaust()
			m.Escape(s)
			unknownTurns()
			return
		}
		holds, decided := m.Decide(it.when)
		if decided && !holds {
			continue
		}
		var key Value = &Unknown{Lost: true, slot: int32(slot) + 1, lenOf: s}
		if counted = counted && decided; counted {
			key = Int(index)
		}
		index++
		m.Under(it.when, func() { turn(key, m.Narrow(it.cell.value)) })
	}
	if s.Open {
		unknownTurns()
	}
}
