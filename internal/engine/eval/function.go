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
// It may choose among them by its parameters.
func (m *Machine) OnlySays(fn Value) bool {
	code := m.CodeOf(Unbox(fn))
	if code == nil {
		return false
	}
	// all reports whether n and its kids are of the given kinds, or else pass other.
	var all func(n *ir.Node, other func(*ir.Node) bool, kinds ...ir.Op) bool
	all = func(n *ir.Node, other func(*ir.Node) bool, kinds ...ir.Op) bool {
		if n == nil || !slices.Contains(kinds, n.Op) {
			return n == nil || other(n)
		}
		return !slices.ContainsFunc(n.Kids, func(kid *ir.Node) bool { return !all(kid, other, kinds...) })
	}
	isParameter := func(n *ir.Node) bool {
		if n.Op == ir.Call && n.Kids[0].S == "len" {
			n = n.Kids[1]
		}
		return n.Op == ir.Local && slices.ContainsFunc(code.Params(), func(param *ir.Node) bool { return param.N == n.N })
	}
	var says func(n *ir.Node) bool
	says = func(n *ir.Node) bool {
		return all(n, func(n *ir.Node) bool {
			switch n.Op {
			case ir.If:
				return all(n.Kids[0], isParameter, ir.Binary, ir.Number) && says(n.Kids[1]) && says(n.Kids[2])
			case ir.Call:
				texts := 0
				return all(&ir.Node{Op: ir.Block, Kids: n.Kids}, func(part *ir.Node) bool {
					if part.Op == ir.String {
						texts++
					}
					return part.Op == ir.String || part.Op == ir.Global && part == n.Kids[0]
				}, ir.Block, ir.Zero, ir.FuncRef, ir.Box, ir.SliceLit) && texts > 0
			}
			return false
		}, ir.Block, ir.Return, ir.Zero, ir.FuncRef, ir.Global, ir.String, ir.Box)
	}
	return says(code.Body())
}
