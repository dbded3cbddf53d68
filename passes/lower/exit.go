package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
)

// This file finds the code that gives up: calls that never return, and checks.

// exits reports whether a call never returns.
func (p *pkg) exits(call *ast.CallExpr) bool {
	if builtin, ok := p.Info.Uses[calleeName(call.Fun)].(*types.Builtin); ok {
		return builtin.Name() == "panic"
	}
	fn := p.staticCallee(call.Fun)
	if fn == nil || fn.Pkg() == nil {
		return false
	}
	if it := p.items[fn]; it != nil {
		return p.neverReturns(it)
	}
	if d := p.imported(fn); d != nil && d.Has(ir.Exits) {
		return true
	}
	return library.Exits(fn.Pkg().Path(), fn.Name())
}

// neverReturns reports whether a function ends in a call that never returns, and has no way around it.
func (p *pkg) neverReturns(it *item) bool {
	if !it.exitsKnown {
		it.exitsKnown = true // a recursion is taken to return
		it.exits = p.endsInExit(it.fn.Body) && !mayLeave(it.fn.Body)
	}
	return it.exits
}

func (p *pkg) endsInExit(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.BlockStmt:
		return len(s.List) > 0 && p.endsInExit(s.List[len(s.List)-1])
	case *ast.IfStmt:
		return s.Else != nil && p.endsInExit(s.Body) && p.endsInExit(s.Else)
	case *ast.ExprStmt:
		call, ok := ast.Unparen(s.X).(*ast.CallExpr)
		return ok && p.exits(call)
	}
	return false
}

// mayLeave reports whether a body has a return, or a deferred call that may recover from a panic.
func mayLeave(body *ast.BlockStmt) (leaves bool) {
	ast.Inspect(body, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.ReturnStmt, *ast.DeferStmt:
			leaves = true
		case *ast.FuncLit:
			return false
		}
		return !leaves
	})
	return leaves
}

// givesUp reports whether the statements end the process, or return something that they have
// worked out, as an error is. Returning nil, a constant or nothing is an ordinary way to be done.
func (f *function) givesUp(list []ast.Stmt) bool {
	if len(list) == 0 {
		return false
	}
	last, isReturn := list[len(list)-1].(*ast.ReturnStmt)
	if !isReturn {
		return f.endsInExit(list[len(list)-1])
	}
	if results := f.sig.Results(); len(last.Results) == 0 {
		return results.Len() > 0 && isError(results.At(results.Len()-1).Type())
	}
	return slices.ContainsFunc(last.Results, func(e ast.Expr) bool { return f.Info.Types[e].Value == nil && !f.Info.Types[e].IsNil() })
}

func isError(t types.Type) bool { return t == types.Universe.Lookup("error").Type() }

// arm lowers the statements of one way through a branch, and marks them if they give up without declaring anything.
func (f *function) arm(list []ast.Stmt) *ir.Node {
	var n *ir.Node
	flags := f.noting(func() { n = f.block(list) })
	if f.givesUp(list) && flags&ir.Declares == 0 && !slices.ContainsFunc(list, func(s ast.Stmt) bool { return f.declaresIn(s) }) {
		n.Flags |= ir.Exits
	}
	return n
}

// branchOn returns an If. One that has just one arm that gives up is a Check, with that arm first.
func branchOn(cond, then, otherwise *ir.Node) *ir.Node {
	gives := func(arm *ir.Node) bool { return arm != nil && arm.Has(ir.Exits) }
	n := node(ir.If, cond, then, otherwise)
	switch {
	case gives(then) && !gives(otherwise):
		n.Flags = ir.Check
	case gives(otherwise) && !gives(then):
		n.Flags, n.Kids = ir.Check, []*ir.Node{node(ir.Not, cond), otherwise, then}
	default:
		handleErrors(cond, otherwise != nil)
	}
	return n
}

// handleErrors finds the comparisons of errors in the condition of a branch that has code for success
// alone. There the program expects either outcome, so no proof may assume that the error is nil.
func handleErrors(cond *ir.Node, hasElse bool) {
	switch op := token.Token(cond.N); {
	case cond.Op != ir.Binary:
	case op == token.LAND || op == token.LOR:
		handleErrors(cond.Kids[0], hasElse)
		handleErrors(cond.Kids[1], hasElse)
	case op == token.EQL || hasElse:
		cond.Flags &^= ir.OfError
	}
}
