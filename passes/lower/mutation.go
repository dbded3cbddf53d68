package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
)

// effect reports whether the code around operand assigns to it or to a part of it, and whether it may keep a way to do so.
func (p *pkg) effect(operand ast.Expr, stack []ast.Node) (assigns, aliases bool) {
	for i, parent := range slices.Backward(stack) {
		switch parent := parent.(type) {
		case *ast.ParenExpr, *ast.StarExpr:
		case *ast.IndexExpr:
			if parent.X != operand {
				return false, false
			}
		case *ast.SelectorExpr:
			if method, ok := p.Info.Uses[parent.Sel].(*types.Func); ok {
				if t := p.Info.TypeOf(operand); t != nil && record(t) && p.readsRecord(t, method.Name()) {
					return false, false
				}
				return false, (pointerReceiver(method) || p.mutableThrough(operand)) && !p.onlyCopiesReceiver(method)
			}
		case *ast.AssignStmt:
			return slices.Contains(parent.Lhs, operand), p.mutableThrough(operand)
		case *ast.IncDecStmt:
			return true, false
		case *ast.RangeStmt:
			return parent.X != operand, false
		case *ast.UnaryExpr:
			return false, parent.Op == token.AND && !p.lendsToReader(parent, stack[:i])
		case *ast.BinaryExpr:
			return false, false
		default:
			return false, p.mutableThrough(operand)
		}
		operand = parent.(ast.Expr)
	}
	return false, false
}

// noteMutation records it as a mutator of the variable v if this use assigns to v or aliases it.
func (p *pkg) noteMutation(it, v *item, id *ast.Ident, stack []ast.Node) {
	assigns, aliases := p.effect(id, stack)
	if !assigns && !aliases {
		return
	}
	it.acts = true
	it.registers = it.registers || assigns && (registry(v.obj.Type()) || p.carrier(v.obj.Type()))
	v.mutators = append(v.mutators, it)
	inClosure := slices.ContainsFunc(stack, func(n ast.Node) bool { _, ok := n.(*ast.FuncLit); return ok })
	switch late := it.fn != nil && !it.isInit(); {
	case inClosure || late && assigns:
		v.late = true
	case late:
		v.lenders = append(v.lenders, it)
	}
}

// onlyCopiesReceiver reports whether a method of this package does nothing with its receiver but copy what it points to, as a Clone does.
func (p *pkg) onlyCopiesReceiver(method *types.Func) bool {
	it := p.items[method.Origin()]
	if it == nil || it.fn == nil || !pointerReceiver(method) {
		return false
	}
	copies, uses := 0, 0
	isReceiver := func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		return ok && p.Info.Uses[id] == it.obj.(*types.Func).Signature().Recv()
	}
	for n := range ast.Preorder(it.fn.Body) {
		if isReceiver(n) {
			uses++
		} else if assign, ok := n.(*ast.AssignStmt); ok && len(assign.Rhs) == 1 {
			if star, ok := assign.Rhs[0].(*ast.StarExpr); ok && isReceiver(star.X) {
				copies++
			}
		}
	}
	return copies == uses
}

// noteReassigned records the field, or the variable of an enclosing function, that an assignment to target changes.
func (p *pkg) noteReassigned(target ast.Expr, stack []ast.Node) {
	switch target := ast.Unparen(target).(type) {
	case *ast.IndexExpr:
		p.noteReassigned(target.X, stack)
	case *ast.SelectorExpr:
		if field, ok := p.Info.Uses[target.Sel].(*types.Var); ok && field.IsField() && field.Pkg() == p.Pkg {
			p.reassigned[field.Origin()] = true
		}
	case *ast.Ident:
		if v, ok := p.Info.Uses[target].(*types.Var); ok && slices.ContainsFunc(stack, func(n ast.Node) bool {
			_, isClosure := n.(*ast.FuncLit)
			return isClosure && v.Pos() < n.Pos()
		}) {
			p.reassigned[v] = true
		}
	}
}

func (p *pkg) mutableThrough(e ast.Expr) bool {
	t := p.Info.TypeOf(e)
	if t == nil {
		return false
	}
	switch t.Underlying().(type) {
	case *types.Map, *types.Pointer, *types.Interface:
		return true
	}
	return false
}

func pointerReceiver(fn *types.Func) bool {
	recv := fn.Signature().Recv()
	if recv == nil {
		return false
	}
	_, ok := types.Unalias(recv.Type()).(*types.Pointer)
	return ok
}

// registry reports whether t is a table that other code may add commands or tools to.
func registry(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Slice:
		return !scalar(t.Elem())
	case *types.Map:
		return !scalar(t.Elem())
	}
	return false
}

// variableFlags says how far the evaluator can trust what it saw stored in a variable.
func (p *pkg) variableFlags(it *item) ir.Flags {
	if _, isConst := it.obj.(*types.Const); isConst || it.obj == nil {
		return ir.Constant
	}
	t := it.obj.Type()
	unseen := slices.ContainsFunc(it.mutators, func(m *item) bool { return !p.followed(m) })
	open := it.obj.Exported() && !p.unit.Main
	// Code that uses a library is evaluated whenever it runs, so all that it lends the variable to is seen.
	late := it.late || slices.ContainsFunc(it.lenders, func(m *item) bool { return !m.has(ir.Uses) })
	switch {
	case !it.late && len(it.lenders) == 0 && !unseen && !open:
		return when(!types.Identical(t, types.Typ[types.String]), ir.Constant) // the linker can set only a plain string
	case p.fromLibrary(t), p.carrier(t) && !unseen, registry(t) && !unseen, !late && !unseen && !scalar(t):
		return ir.Mutable
	}
	return ir.Mutable | ir.Volatile
}
