package eval

import (
	"cmp"
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/internal/engine/logic"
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
	// A turn is unsure if it declares nothing, and only some paths take the next or nothing says when the loop ends.
	var cutoff *limit.Cutoff
	for turns, unsure := 0, 0; cutoff == nil; turns++ {
		goesOn := test()
		holds, decided := m.Decide(goesOn)
		if decided && !holds {
			if turns == 0 {
				m.skip(body)
			}
			return
		}
		if !decided {
			break
		}
		before, declarations := m.Guard, m.declarations
		turn()
		if cond == nil && m.Guard != before && m.Guard != logic.False {
			break
		}
		if m.declarations == declarations && (m.Guard != before || goesOn != logic.True || cond == nil) {
			unsure++
		}
		switch cutoff = m.spent(); {
		case cutoff != nil:
		case unsure >= limit.Turns.Value:
			cutoff = m.cutoffHere(limit.Turns)
		case turns >= limit.Size.Value:
			cutoff = m.cutoffHere(limit.Size)
		}
	}
	m.repeat(n, &Unknown{cutoff: cutoff}, func() { m.Under(test(), turn) })
}

// repeat runs turn once, for all the turns of a loop that is not unrolled. Their number is not known, and may be 0.
func (m *Machine) repeat(n *ir.Node, turns *Unknown, turn func()) {
	if m.Guard == logic.False {
		return
	}
	for _, variable := range n.Kids[0].Kids {
		if cell := m.frame.slots[variable.N]; cell != nil {
			if _, isStruct := cell.value.(*Struct); !isStruct {
				m.write(cell, m.widen(m.Narrow(cell.value), turns.cutoff))
			}
		}
	}
	for _, ch := range m.undoing(func() { m.Under(m.atomOf(turns, turns.kind()), turn) }) {
		switch {
		case ch.opened != nil:
			m.open(ch.opened)
		case ch.before == absent{}:
			m.write(ch.cell, ch.after)
		default:
			m.write(ch.cell, m.differing(ch.before, ch.before, ch.after, func(_, after Value) Value { return m.widen(after, turns.cutoff) }))
		}
	}
}

func (m *Machine) rangeOver(n *ir.Node, operand Value) {
	frame, ran := m.frame, false
	turn := func(key, value Value) {
		ran = true
		m.assignTo(n.Kids[3], key, ir.Loc{})
		m.assignTo(n.Kids[4], value, ir.Loc{})
		m.exec(n.Kids[1])
	}
	unknownTurns := func(cutoff *limit.Cutoff) {
		unknown := partOf(operand)
		unknown.cutoff = cmp.Or(cutoff, unknown.cutoff)
		m.repeat(n, unknown, func() { turn(unknown.part("key"), unknown.part("value")) })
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
		if m.rangeOverAttachments(v, turn) {
			break
		}
		var cutoff *limit.Cutoff
		watch := m.watchIdling(len(v.entries))
		open := m.Entries(v, func(key *Const, value Value) {
			if cutoff == nil {
				cutoff = watch.stop(v, value)
			}
			if cutoff == nil {
				turn(key, value)
			}
		})
		if open || cutoff != nil {
			unknownTurns(cutoff)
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
		m.rangeOverInteger(v, turn, unknownTurns)
	}
	if !ran {
		m.skip(n.Kids[1])
	}
}

func (m *Machine) rangeOverInteger(v Value, turn func(key, value Value), unknownTurns func(*limit.Cutoff)) {
	count, ok := Integer(v)
	if !ok {
		m.Escape(v)
		unknownTurns(nil)
		return
	}
	if count > limit.Size.Value {
		unknownTurns(m.cutoffHere(limit.Size))
		return
	}
	for i := 0; i < count && m.Guard != logic.False; i++ {
		m.credit(zeroNumber)
		if cutoff := m.spent(); cutoff != nil {
			unknownTurns(cutoff)
			return
		}
		turn(Int(i), Nil{})
	}
}

func (m *Machine) rangeOverSlice(s *Slice, turn func(key, value Value), unknownTurns func(*limit.Cutoff)) {
	index, counted := 0, !s.Open && !s.shuffled
	watch := m.watchIdling(len(s.items))
	for slot, it := range s.items {
		if cutoff := watch.stop(s, it.cell.value); cutoff != nil {
			unknownTurns(cutoff)
			return
		}
		holds, decided := m.Decide(it.when)
		if decided && !holds {
			continue
		}
		var key Value = &Unknown{slot: int32(slot) + 1, lenOf: s}
		if counted = counted && decided; counted {
			key = Int(index)
		}
		index++
		m.Under(it.when, func() { turn(key, m.Narrow(it.cell.value)) })
	}
	if s.Open {
		unknownTurns(s.cutoff)
	}
}
