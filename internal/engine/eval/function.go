package eval

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
)

// CodeOf returns the code of the function value fn, or nil.
func (m *Machine) CodeOf(fn Value) *ir.Node {
	if c, ok := fn.(*Closure); ok {
		return c.code
	}
	if d := m.declOf(fn); d != nil {
		return d.Code()
	}
	return nil
}

// DoesNothing reports whether the body of fn is empty, or only returns nil.
func (m *Machine) DoesNothing(fn Value) bool {
	code := m.CodeOf(Unbox(fn))
	if code == nil {
		return false
	}
	idle := true
	code.Body().Walk(func(n *ir.Node) { idle = idle && (n.Op == ir.Block || n.Op == ir.Return || n.Op == ir.Zero) })
	return idle
}

// Wrapped calls f with the code of fn, and with that of each function which it holds directly, or through such others.
func (m *Machine) Wrapped(fn Value, f func(*ir.Decl, *ir.Node)) {
	seen := map[*ir.Node]bool{}
	var visit func(Value)
	visit = func(v Value) {
		v = Unbox(v)
		if native, ok := v.(*Native); ok {
			for _, held := range native.Holds {
				visit(held)
			}
		}
		code := m.CodeOf(v)
		if code == nil || seen[code] {
			return
		}
		seen[code] = true
		f(m.declOf(v), code)
		if c, ok := v.(*Closure); ok {
			for _, cell := range c.captured {
				visit(cell.value)
			}
		}
	}
	visit(fn)
}

// Ends reports whether the process has ended on all the paths where g holds.
func (m *Machine) Ends(g logic.Guard) bool { return !m.Logic.Compatible(m.live, g) }

// Wholly runs f, and calls OnUnsure if that makes a function which may read a library's values and which nothing was seen to call.
// A model that has no need of a function, as that of sort.Slice has not, leaves no other trace of it.
func (m *Machine) Wholly(f func()) {
	outer := m.closures
	m.closures = new([]*Closure)
	f()
	unseen := slices.ContainsFunc(*m.closures, func(c *Closure) bool {
		return !c.called && !c.adopted && c.scheduledIn == nil &&
			(c.code.Has(ir.Uses) || slices.ContainsFunc(c.captured, func(cell *Cell) bool { return holdsAdapters(cell.value) }))
	})
	if m.closures = outer; unseen {
		m.OnUnsure()
	}
}

// OnlySays reports whether the body of fn has nothing but calls that are given constant text, as a stub or a notice has.
func (m *Machine) OnlySays(fn Value) bool {
	code := m.CodeOf(Unbox(fn))
	if code == nil {
		return false
	}
	says := true
	code.Body().Walk(func(n *ir.Node) {
		switch n.Op {
		case ir.Block, ir.Return, ir.Zero, ir.FuncRef, ir.Global, ir.String, ir.Box, ir.SliceLit:
		case ir.Call:
			calls, texts := 0, 0
			n.Walk(func(part *ir.Node) {
				switch part.Op {
				case ir.Call:
					calls++
				case ir.String:
					texts++
				case ir.Global:
					says = says && part == n.Kids[0]
				}
			})
			says = says && calls == 1 && texts > 0
		default:
			says = false
		}
	})
	return says
}
