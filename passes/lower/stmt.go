package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
)

func (f *function) block(list []ast.Stmt) *ir.Node {
	out := block()
	for _, s := range list {
		name := ""
		for labeled, ok := s.(*ast.LabeledStmt); ok; labeled, ok = s.(*ast.LabeledStmt) {
			name, s = labeled.Label.Name, labeled.Stmt
			out.Kids = append(out.Kids, label(f.namedLabel(name)))
		}
		var n *ir.Node
		if usage := f.noting(func() { n = f.stmt(s, name) }); n != nil {
			n.Flags |= usage & ir.Touches
			out.Kids = append(out.Kids, n)
		}
	}
	return out
}

func (f *function) simple(s ast.Stmt) *ir.Node {
	if s == nil {
		return nil
	}
	return f.block([]ast.Stmt{s})
}

// stmt lowers s, which carries the label name, or returns nil when s does nothing.
func (f *function) stmt(s ast.Stmt, name string) *ir.Node {
	switch s := s.(type) {
	case *ast.BlockStmt:
		return f.block(s.List)
	case *ast.ExprStmt:
		n := f.expr(s.X)
		n.Flags |= ir.Discarded
		return n
	case *ast.GoStmt:
		return node(ir.Go, f.expr(s.Call))
	case *ast.DeferStmt:
		call := f.expr(s.Call)
		if call.Op != ir.Call {
			return call
		}
		return node(ir.Defer, call)
	case *ast.SendStmt:
		return unknown(f.expr(s.Chan), f.value(s.Value, types.Universe.Lookup("any").Type()))
	case *ast.DeclStmt:
		return f.variables(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
			return f.assignment(s.Lhs, s.Rhs)
		}
		return f.update(s.Lhs[0], s.Tok-token.ADD_ASSIGN+token.ADD, f.expr(s.Rhs[0]))
	case *ast.IncDecStmt:
		return f.update(s.X, s.Tok-token.INC+token.ADD, &ir.Node{Op: ir.Number, S: "1"})
	case *ast.ReturnStmt:
		before, values := f.spreadTuple(s.Results, func(i int) types.Type { return f.sig.Results().At(i).Type() })
		return after(before, node(ir.Return, values...))
	case *ast.IfStmt:
		return after(f.simple(s.Init), f.ifElse(s))
	case *ast.BranchStmt:
		return f.branch(s)
	case *ast.ForStmt:
		return after(f.simple(s.Init), f.forLoop(s, name))
	case *ast.RangeStmt:
		return f.rangeLoop(s, name)
	case *ast.SwitchStmt:
		return after(f.simple(s.Init), f.valueSwitch(s, name))
	case *ast.TypeSwitchStmt:
		return after(f.simple(s.Init), f.typeSwitch(s, name))
	case *ast.SelectStmt:
		return f.selection(s, name)
	}
	return nil
}

func (f *function) ifElse(s *ast.IfStmt) *ir.Node {
	cond, then := f.expr(s.Cond), f.arm(s.Body.List)
	if otherwise, ok := s.Else.(*ast.BlockStmt); ok {
		return branchOn(cond, then, f.arm(otherwise.List))
	}
	return branchOn(cond, then, f.simple(s.Else))
}

func after(first, then *ir.Node) *ir.Node {
	if first == nil {
		return then
	}
	both := block(first, then)
	both.Flags = then.Flags & ir.Exits
	return both
}

func (f *function) variables(decl *ast.GenDecl) *ir.Node {
	if decl.Tok != token.VAR {
		return nil
	}
	out := block()
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		var names []ast.Expr
		for _, name := range spec.Names {
			names = append(names, name)
			if v, ok := f.Info.Defs[name].(*types.Var); ok && len(spec.Values) == 0 {
				out.Kids = append(out.Kids, set(f.declare(v), f.zero(v.Type(), name.Pos())))
			}
		}
		if len(spec.Values) > 0 {
			out.Kids = append(out.Kids, f.assignment(names, spec.Values))
		}
	}
	return out
}

// place lowers the target of an assignment, or returns nil for the blank identifier.
func (f *function) place(e ast.Expr) *ir.Node {
	if id, ok := ast.Unparen(e).(*ast.Ident); ok {
		if id.Name == "_" {
			return nil
		}
		if v, ok := f.Info.Defs[id].(*types.Var); ok {
			return f.declare(v)
		}
	}
	n := f.expr(e)
	f.noteAssigned(n)
	return n
}

func (f *function) assignment(lhs, rhs []ast.Expr) *ir.Node {
	before, values := f.spreadTuple(rhs, func(i int) types.Type { return f.Info.TypeOf(lhs[i]) })
	targets := make([]*ir.Node, len(lhs))
	for i, e := range lhs {
		targets[i] = f.place(e)
	}
	var n *ir.Node
	switch {
	case len(values) != len(lhs): // the results of a call of C
		n = assign(targets, unknown(values...))
	case before != nil && !slices.ContainsFunc(values, func(v *ir.Node) bool { return v.Op == ir.Box }):
		n, before = assign(targets, before.Kids[before.N]), nil
	default:
		n = assign(targets, values...)
	}
	n.Pos = f.pos(rhs[0].Pos())
	return after(before, n)
}

func (f *function) update(target ast.Expr, op token.Token, operand *ir.Node) *ir.Node {
	t := f.Info.TypeOf(target)
	return set(f.place(target), f.binary(op, f.expr(target), operand, t, t))
}
