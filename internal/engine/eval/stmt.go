package eval

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
)

// frame is one activation of a function.
type frame struct {
	caller  *frame
	decl    *ir.Decl
	code    *ir.Node
	types   []*ir.Type
	args    []Value
	slots   []*Cell
	depth   int
	began   int // the step, not counting those of other roots
	entry   logic.Guard
	live    logic.Guard // the paths that have not returned
	jumps   map[int32]logic.Guard
	returns []Alt
	defers  []deferred
	// In a frame that runs for one row of a Table, lookup finds row.
	lookup *ir.Node
	row    Value
}

type deferred struct {
	when logic.Guard
	run  func() Value
}

func (m *Machine) runDeferred(f *frame) {
	for _, d := range slices.Backward(f.defers) {
		f.live = f.entry
		m.Under(d.when, func() { d.run() })
	}
}

func (m *Machine) local(slot int32) *Cell {
	if m.frame.slots[slot] == nil { // a goto went past its declaration
		m.define(slot, Lost())
	}
	return m.frame.slots[slot]
}

func (m *Machine) define(slot int32, v Value) {
	cell := m.NewCell(v)
	cell.private = true
	m.frame.slots[slot] = cell
}

func (m *Machine) exec(n *ir.Node) {
	if n == nil {
		return
	}
	f := m.frame
	switch n.Op {
	case ir.Block:
		for _, kid := range n.Kids {
			if m.Guard != logic.False || kid.Op == ir.Label {
				m.exec(kid)
			} else {
				m.skip(kid)
			}
		}
	case ir.Assign:
		m.assign(n)
	case ir.If:
		cond := m.Truth(m.eval(n.Kids[0]))
		if n.Has(ir.Check) {
			cond = m.Logic.Check(cond, m.Guard)
		} else {
			cond = m.Logic.Simplify(cond, m.Guard)
		}
		m.branch(cond, n.Kids[1], n.Kids[2])
		m.branched(n, cond)
	case ir.Loop:
		m.loop(n)
	case ir.Range:
		m.Do(m.eval(n.Kids[2]), func(v Value) { m.rangeOver(n, v) })
	case ir.Jump:
		if f.jumps == nil {
			f.jumps = map[int32]logic.Guard{}
		}
		f.jumps[n.N], m.Guard = m.Logic.Merge(f.jumps[n.N], m.Guard, f.entry), logic.False
	case ir.Label:
		m.Guard = m.Logic.Merge(m.Guard, f.jumps[n.N], f.entry)
		delete(f.jumps, n.N)
	case ir.Return:
		m.leave(n.Kids)
	case ir.Go: // the caller goes on, although the goroutine may exit the process some time later
		guard, live, frameLive := m.Guard, m.live, f.live
		m.eval(n.Kids[0])
		m.Guard, m.live, f.live = guard, live, frameLive
	case ir.Defer:
		call := n.Kids[0]
		callee, args := m.eval(call.Kids[0]), m.evalAll(call.Kids[1:])
		f.defers = append(f.defers, deferred{m.Guard, func() Value { return m.callAt(call, callee, args) }})
	default:
		m.eval(n)
	}
}

func (m *Machine) branch(cond logic.Guard, then, otherwise *ir.Node) {
	before := m.Guard
	run := func(when logic.Guard, n *ir.Node) logic.Guard {
		if m.Guard = when; when == logic.False {
			m.skip(n)
		} else {
			m.exec(n)
		}
		return m.Guard
	}
	yes, no := m.Logic.And(before, cond), m.Logic.And(before, cond.Not())
	afterYes := run(yes, then)
	afterNo := run(no, otherwise)
	if m.Guard = before; afterYes != yes || afterNo != no {
		m.Guard = m.Logic.Merge(afterYes, afterNo, before)
	}
}

// skip passes over code that cannot run here. It may in another build or with another constant,
// so what it would have used is no orphan.
func (m *Machine) skip(n *ir.Node) {
	if n == nil {
		return
	}
	if n.Op == ir.Block {
		for _, kid := range n.Kids {
			m.skip(kid)
		}
	}
	if !n.Has(ir.Touches) || m.exposure.quiet {
		return
	}
	if m.OnSkip != nil {
		m.OnSkip(n)
	}
	var walk func(n *ir.Node, locals bool)
	walk = func(n *ir.Node, locals bool) {
		switch {
		case n == nil:
			return
		case n.Op == ir.Local && locals && m.frame.slots[n.N] != nil:
			m.Expose(Exposure{How: Used, Skipped: true}, m.frame.slots[n.N].value)
		case n.Op == ir.Global && m.globals[n.S] != nil:
			m.Expose(Exposure{How: Used, Skipped: true}, m.globals[n.S].cell.value)
		}
		m.steps++
		for _, kid := range n.Kids {
			walk(kid, locals && n.Op != ir.Func)
		}
	}
	walk(n, true)
}

func (m *Machine) assign(n *ir.Node) {
	targets, sources := n.Kids[:n.N], n.Kids[n.N:]
	at := m.here(n.Pos)
	if len(targets) == 1 {
		m.assignTo(targets[0], m.eval(sources[0]), at)
		return
	}
	values := m.evalAll(sources)
	for i, target := range targets {
		if len(values) == 1 {
			m.assignTo(target, Part(values[0], i), at)
		} else {
			m.assignTo(target, values[i], at)
		}
	}
}

func (m *Machine) assignTo(target *ir.Node, v Value, at ir.Loc) {
	if tuple, ok := v.(Tuple); ok {
		v = tuple[0]
	}
	switch {
	case target == nil:
	case target.Op == ir.Local && target.Has(ir.Define):
		m.define(target.N, v)
	case target.Op == ir.Local:
		cell := m.local(target.N)
		m.set(cell, m.assigned(cell, cell.value, v))
	case target.Op == ir.Lookup:
		m.Put(m.eval(target.Kids[0]), m.eval(target.Kids[1]), v)
	default:
		var types []*ir.Type
		for field := target; field.Op == ir.Field; field = field.Kids[0] {
			types = append(types, m.subst(field.T))
		}
		slices.Reverse(types)
		m.store(m.address(target, false), v, types, at)
	}
}

func (m *Machine) leave(results []*ir.Node) {
	f := m.frame
	if len(results) == 0 {
		results = f.code.Results()
	}
	var result Value
	switch len(results) {
	case 0:
	case 1:
		result = m.eval(results[0])
	default:
		result = Tuple(m.evalAll(results))
	}
	m.giveBack(result)
}

// giveBack returns from the current function.
func (m *Machine) giveBack(result Value) {
	if f := m.frame; m.Guard != logic.False {
		f.returns = append(f.returns, Alt{m.Guard, result})
		f.live = m.Logic.And(f.live, m.Guard.Not())
		m.Guard = logic.False
	}
}
