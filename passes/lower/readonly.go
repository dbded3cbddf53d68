package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// This file tells whether a function changes the record that it is lent a pointer to. Programs describe their flags
// in package-level records, and call methods on those from any command.

// loan is a parameter or a receiver that holds a pointer to a record, perhaps in an interface.
type loan struct {
	param  *types.Var
	record types.Type
}

// record reports whether t is a struct of basic values, and of slices of them.
func record(t types.Type) bool {
	s, ok := t.Underlying().(*types.Struct)
	return ok && !slices.ContainsFunc(slices.Collect(s.Fields()), func(f *types.Var) bool {
		t := f.Type().Underlying()
		if list, ok := t.(*types.Slice); ok {
			t = list.Elem().Underlying()
		}
		_, basic := t.(*types.Basic)
		return !basic
	})
}

// readsRecord reports whether the method of that name leaves a record of type t as it is, and keeps no pointer to it.
func (p *pkg) readsRecord(t types.Type, name string) bool {
	found, _, _ := types.LookupFieldOrMethod(t, true, p.Pkg, name)
	method, ok := found.(*types.Func)
	return ok && (!pointerReceiver(method) || p.onlyReadsLoan(method, loan{method.Origin().Signature().Recv(), t}))
}

// onlyReadsLoan reports whether fn is of this package, and only reads through one of its parameters.
func (p *pkg) onlyReadsLoan(fn *types.Func, l loan) bool {
	if reads, known := p.loans[l]; known {
		return reads
	}
	p.loans[l] = false // for recursion
	it := p.items[fn.Origin()]
	if it == nil || it.fn == nil || it.fn.Body == nil {
		return false
	}
	reads := true
	ast.PreorderStack(it.fn.Body, nil, func(n ast.Node, stack []ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && p.Info.Uses[id] == l.param {
			reads = reads && p.onlyReadsPointer(id, stack, l.record)
		}
		return reads
	})
	p.loans[l] = reads
	return reads
}

// onlyReadsPointer reports whether the code around e, which points to a record of type t, only reads through it.
func (p *pkg) onlyReadsPointer(e ast.Expr, stack []ast.Node, t types.Type) bool {
	switch parent := stack[len(stack)-1].(type) {
	case *ast.BinaryExpr:
		return true
	case *ast.SelectorExpr:
		if _, isMethod := p.Info.Uses[parent.Sel].(*types.Func); isMethod {
			return p.readsRecord(t, parent.Sel.Name)
		}
		assigns, aliases := p.effect(parent, stack[:len(stack)-1])
		return !assigns && !aliases
	case *ast.StarExpr:
		assigns, aliases := p.effect(parent, stack[:len(stack)-1])
		return !assigns && !aliases
	case *ast.CallExpr:
		callee, i := typeutil.StaticCallee(p.Info, parent), slices.Index(parent.Args, e)
		if callee == nil || i < 0 {
			return false
		}
		sig := callee.Origin().Signature()
		return !sig.Variadic() && sig.Params().Len() == len(parent.Args) && p.onlyReadsLoan(callee, loan{sig.Params().At(i), t})
	}
	return false
}

// lendsToReader reports whether address takes that of a record, for code that only reads it.
func (p *pkg) lendsToReader(address *ast.UnaryExpr, stack []ast.Node) bool {
	t := p.Info.TypeOf(address.X)
	return address.Op == token.AND && t != nil && record(t) && len(stack) > 0 && p.onlyReadsPointer(address, stack, t)
}
