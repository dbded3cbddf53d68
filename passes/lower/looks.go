package lower

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
)

// changes reports whether n, by itself, may do more with a library than look at what is declared.
func (p *pkg) changes(n ast.Node, stack []ast.Node) bool {
	switch n := n.(type) {
	case *ast.Ident:
		return p.changesThrough(p.Info.Uses[n], n, stack)
	case *ast.AssignStmt:
		return slices.ContainsFunc(n.Lhs, func(target ast.Expr) bool {
			_, isVariable := target.(*ast.Ident)
			return !isVariable && (p.involvesLibrary(target) || p.inObject(target))
		})
	case *ast.CallExpr:
		if slices.ContainsFunc(n.Args, p.mayBeSchemaPart) && !p.onlyMeasures(n) {
			return true
		}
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
		return p.fromLibrary(obj.Type()) && makesValue(id, stack)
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

// makesValue reports whether the name of a type may make a value of it, and does not only describe one that is there.
func makesValue(id *ast.Ident, stack []ast.Node) bool {
	switch parent := parentOf(id, stack).(type) {
	case *ast.Field, *ast.TypeAssertExpr, *ast.CaseClause:
		return false
	case *ast.ValueSpec:
		_, isSlice := parent.Type.(*ast.ArrayType)
		return !isSlice
	}
	return true
}

// mayBeSchemaPart reports whether e is a map that a schema may hold, and so may be changed in its place.
func (p *pkg) mayBeSchemaPart(e ast.Expr) bool {
	t := p.Info.TypeOf(e)
	if t == nil {
		return false
	}
	m, ok := t.Underlying().(*types.Map)
	return ok && (types.IsInterface(m.Elem()) || p.fromLibrary(m.Elem()))
}

func (p *pkg) inObject(target ast.Expr) bool {
	entry, ok := ast.Unparen(target).(*ast.IndexExpr)
	return ok && p.mayBeSchemaPart(entry.X)
}

func (p *pkg) onlyMeasures(call *ast.CallExpr) bool {
	builtin, ok := p.Info.Uses[calleeName(call.Fun)].(*types.Builtin)
	return ok && builtin.Name() == "len"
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
