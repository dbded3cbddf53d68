package lower

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/opvet/opvet/internal/ir"
	"github.com/opvet/opvet/internal/library"
)

// changes reports whether n, by itself, may do more with a library than look at what is declared.
func (p *pkg) changes(n ast.Node, stack []ast.Node) bool {
	switch n := n.(type) {
	case *ast.Ident:
		return p.changesThrough(p.Info.Uses[n], n, stack)
	case *ast.AssignStmt:
		return slices.ContainsFunc(n.Lhs, func(target ast.Expr) bool {
			_, isVariable := target.(*ast.Ident)
			return !isVariable && p.involvesLibrary(target)
		})
	case *ast.CallExpr:
		// Code that is not known may do anything with what it is given.
		fn := p.staticCallee(n.Fun)
		known := fn != nil && (p.items[fn] != nil || p.imported(fn) != nil ||
			fn.Pkg() != nil && (library.Declares(fn.Pkg().Path()) || fn.Pkg().Path() == "fmt"))
		return !known && !p.Info.Types[n.Fun].IsBuiltin() && slices.ContainsFunc(n.Args, func(arg ast.Expr) bool {
			t := p.Info.TypeOf(arg)
			return t != nil && (p.fromLibrary(t) || p.carrier(t))
		})
	}
	return false
}

func (p *pkg) changesThrough(obj types.Object, id *ast.Ident, stack []ast.Node) bool {
	if obj == nil || obj.Pkg() == nil {
		return false
	}
	switch obj := origin(obj).(type) {
	case *types.TypeName:
		_, inSignature := parentOf(id, stack).(*ast.Field)
		return !inSignature && p.fromLibrary(obj.Type())
	case *types.Func:
		if recv := obj.Signature().Recv(); library.Declares(obj.Pkg().Path()) {
			return !library.Looks(obj.Pkg().Path(), obj.Name(), false, recv != nil && types.IsInterface(recv.Type()))
		} else if recv != nil && types.IsInterface(recv.Type()) {
			return p.fromLibrary(obj.Type()) || p.carrier(recv.Type())
		}
	case *types.Var:
		if _, isFunc := obj.Type().Underlying().(*types.Signature); isFunc {
			return p.fromLibrary(obj.Type())
		}
		if library.Declares(obj.Pkg().Path()) {
			return !library.Looks(obj.Pkg().Path(), obj.Name(), obj.IsField(), false)
		}
	}
	d := p.imported(origin(obj))
	return d != nil && d.Has(ir.Uses) && !d.Has(ir.Looks)
}

// involvesLibrary reports whether the place e, or one that it is a part of, has a library's type.
func (p *pkg) involvesLibrary(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if part, ok := n.(ast.Expr); ok && p.Info.TypeOf(part) != nil && p.fromLibrary(p.Info.TypeOf(part)) {
			return true
		}
	}
	return false
}
