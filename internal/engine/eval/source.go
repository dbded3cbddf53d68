package eval

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
)

// This file answers questions about a function from its code, without running it.

// IgnoresLast reports whether the function fn is known never to mention its last parameter.
func (m *Machine) IgnoresLast(fn Value) bool {
	code := m.CodeOf(fn)
	if code == nil || len(code.Params()) == 0 {
		return false
	}
	last, ignored := code.Params()[len(code.Params())-1], true
	code.Body().Walk(func(n *ir.Node) { ignored = ignored && (last == nil || n.Op != ir.Local || n.N != last.N) })
	return ignored
}

// Strings returns the constant strings in the function fn and in all that it refers to, and whether it can know no others.
func (m *Machine) Strings(fn Value) (texts []string, all bool) {
	first := m.CodeOf(fn)
	if f, ok := fn.(*Func); first == nil || len(first.Captures()) > 0 || ok && f.Recv != nil {
		return nil, false
	}
	all = true
	seen := map[*ir.Decl]bool{}
	for queue := []*ir.Node{first}; len(queue) > 0 && all; queue = queue[1:] {
		queue[0].Walk(func(n *ir.Node) {
			switch n.Op {
			case ir.String:
				texts = append(texts, n.S)
			case ir.Global, ir.FuncRef:
				path, _ := ir.SplitSymbol(n.S)
				if d := m.Program.Decl(n.S); d == nil {
					all = all && (library.Standard(path) || library.Modelled(path))
				} else if all = all && !d.Has(ir.Mutable|ir.Prepared); !seen[d] {
					seen[d], queue = true, append(queue, d.Code())
				}
			}
		})
	}
	return texts, all
}

// Mentions reports whether the symbol of a function, or a constant string, matches: in the function fn,
// or in the variables and the code that touches a library which it refers to.
func (m *Machine) Mentions(fn Value, matches func(string) bool) (found bool) {
	seen := map[*ir.Decl]bool{}
	for queue := []*ir.Node{m.CodeOf(fn)}; len(queue) > 0 && !found; queue = queue[1:] {
		queue[0].Walk(func(n *ir.Node) {
			found = found || (n.Op == ir.String || n.Op == ir.FuncRef) && matches(n.S)
			if n.Op != ir.Global && n.Op != ir.FuncRef {
				return
			}
			if d := m.Program.Decl(n.S); d != nil && !seen[d] && (d.Kind == ir.VarDecl || d.Has(ir.Touches)) {
				seen[d], queue = true, append(queue, d.Code())
			}
		})
	}
	return found
}

// HoldsOwnCode reports whether a function or a type of the package under analysis can be reached from a
// struct's fields. It does not look into other values of a library.
func (m *Machine) HoldsOwnCode(s *Struct) bool {
	seen := map[*Cell]bool{}
	var visit func(v Value) bool
	inCell := func(c *Cell) bool {
		if seen[c] {
			return false
		}
		seen[c] = true
		return visit(c.value)
	}
	inField := func(f Field) bool { return visit(f.Value) }
	visit = func(v Value) bool {
		m.steps++
		switch v := v.(type) {
		case *Closure:
			return v.decl.Pkg == m.Program.Pkg || slices.ContainsFunc(v.captured, inCell)
		case *Func:
			path, _ := ir.SplitSymbol(v.Sym)
			return path == m.Program.Pkg.Path || visit(v.Recv)
		case *Native:
			return slices.ContainsFunc(v.Holds, visit)
		case *Box:
			return v.Type.Base().PkgPath() == m.Program.Pkg.Path || visit(v.Value)
		case *Ptr:
			return inCell(v.Cell)
		case *Struct:
			return v.Tag == nil && slices.ContainsFunc(v.Fields, inField)
		case *Choice:
			return slices.ContainsFunc(v.Alts, func(alt Alt) bool { return visit(alt.Value) })
		case *Slice:
			return slices.ContainsFunc(v.items, func(it item) bool { return inCell(it.cell) })
		case *Map:
			for _, e := range v.entries {
				if inCell(e.cell) {
					return true
				}
			}
		}
		return false
	}
	return slices.ContainsFunc(s.Fields, inField)
}
