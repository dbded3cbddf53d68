package adapter

import (
	"reflect"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
)

// Mentions reports whether the program, or one of the functions that a library calls by reflection,
// may use a field or a method of a library's that has one of the names. That of a field begins with a dot, and that of a method may with its type.
func (e *Env) Mentions(names []string, called ...eval.Value) (found bool) {
	next, seen := []*ir.Decl{e.Program.Decl(e.Program.Pkg.Path + ".main")}, map[*ir.Decl]bool{nil: true}
	for _, step := range e.Program.Inits {
		next = append(next, step.Decl)
	}
	for _, fn := range called {
		if fn, ok := fn.(*eval.Func); ok {
			next = append(next, e.Program.Decl(fn.Sym))
		}
	}
	for ; len(next) > 0 && !found; next = next[1:] {
		if d := next[0]; !seen[d] && d.Has(ir.Touches|ir.Ambient) {
			seen[d] = true
			d.Code().Walk(func(n *ir.Node) {
				member := e.memberOf(n)
				_, method, _ := strings.Cut(member, ".")
				found = found || slices.Contains(names, member) || n.Op == ir.FuncRef && slices.Contains(names, method)
			})
			for _, sym := range d.Refs {
				next = append(next, e.Program.Decl(sym))
			}
		}
	}
	return found
}

// memberOf returns the name of the field or method that n selects, if that may be a library's.
// Lowered code does not say whose a field is, but none that matters is a string.
func (e *Env) memberOf(n *ir.Node) string {
	switch {
	case n.Op == ir.Invoke:
		return n.S
	case n.Op == ir.Field && n.T.Kind != reflect.String:
		return "." + n.S
	case n.Op == ir.FuncRef:
		if path, name := ir.SplitSymbol(n.S); e.Modelled(path) {
			return name
		}
	}
	return ""
}
