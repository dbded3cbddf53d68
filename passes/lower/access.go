package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
)

// access returns the most that n may do with a library by itself, leaving aside the package's own code that it refers to.
func (p *pkg) access(n ast.Node, stack []ast.Node) (most library.Access) {
	switch n := n.(type) {
	case *ast.Ident:
		return p.accessThrough(p.Info.Uses[n], n, stack)
	case *ast.AssignStmt:
		for _, target := range n.Lhs {
			most = max(most, p.accessByStore(target))
		}
	case *ast.CallExpr:
		if slices.ContainsFunc(n.Args, p.mayBeSchemaPart) && !p.isLen(n) {
			most = library.Reads
		}
		// Code that is not known may do anything with what it is given.
		fn := p.staticCallee(n.Fun)
		known := fn != nil && (p.items[fn] != nil || p.imported(fn) != nil ||
			fn.Pkg() != nil && (library.Declares(p.pathOf(fn)) || fn.Pkg().Path() == "fmt"))
		if !known && !p.Info.Types[n.Fun].IsBuiltin() {
			for _, arg := range n.Args {
				if t := p.Info.TypeOf(arg); t != nil && p.carrier(t) {
					most = max(most, library.Reads)
				} else if t != nil {
					most = max(most, p.accessWith(t))
				}
			}
		}
	}
	return most
}

// accessWith returns what code may do that makes or changes a value of type t.
func (p *pkg) accessWith(t types.Type) library.Access {
	switch {
	case !p.fromLibrary(t):
		return library.Inspects
	case mentions(t, p.isDeclaration, p.declarationTypes):
		return library.Defines
	}
	return library.Reads
}

func (p *pkg) isDeclaration(obj *types.TypeName) bool {
	return library.Declaration(p.pathOf(obj), obj.Name())
}

func (p *pkg) accessThrough(obj types.Object, id *ast.Ident, stack []ast.Node) library.Access {
	if obj == nil || obj.Pkg() == nil {
		return library.Inspects
	}
	path := p.pathOf(obj)
	switch obj := origin(obj).(type) {
	case *types.TypeName:
		if p.fromLibrary(obj.Type()) && makesValue(id, stack) {
			return p.accessWith(obj.Type())
		}
	case *types.Func:
		recv := obj.Signature().Recv()
		abstract := recv != nil && types.IsInterface(recv.Type())
		switch {
		case library.Declares(path):
			declares := p.accessWith(obj.Type()) == library.Defines || recv != nil && p.accessWith(recv.Type()) == library.Defines
			return library.OfFunc(path, obj.Name(), abstract, declares)
		case abstract && p.carrier(recv.Type()):
			return max(library.Reads, p.accessWith(obj.Type()))
		case abstract:
			return p.accessWith(obj.Type())
		}
	case *types.Var:
		if _, isFunc := obj.Type().Underlying().(*types.Signature); isFunc {
			return p.accessWith(obj.Type())
		}
		if library.Declares(path) {
			return library.OfVar(path, obj.Name(), obj.IsField())
		}
		if p.readsArguments(obj, stack) {
			return library.Reads
		}
	}
	if d := p.imported(origin(obj)); d != nil && d.Has(ir.Uses) && !d.Has(ir.Inspects) && !onlyReads(d.Flags) {
		return library.Reads // whether it declares is among the flags that its users inherit
	}
	return library.Inspects
}

// accessByStore returns what an assignment to target may do.
func (p *pkg) accessByStore(target ast.Expr) (most library.Access) {
	switch target := ast.Unparen(target).(type) {
	case *ast.Ident:
		return library.Inspects
	case *ast.IndexExpr:
		if p.mayBeSchemaPart(target.X) {
			most = library.Reads
		}
	case *ast.SelectorExpr:
		if field := p.Info.Uses[target.Sel]; field != nil && field.Pkg() != nil && library.RunTimeField(p.pathOf(field), field.Name()) {
			return library.Reads
		}
	}
	for n := range ast.Preorder(target) {
		if part, ok := n.(ast.Expr); ok && p.Info.TypeOf(part) != nil {
			most = max(most, p.accessWith(p.Info.TypeOf(part)))
		}
	}
	return most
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

func (p *pkg) isLen(call *ast.CallExpr) bool {
	builtin, ok := p.Info.Uses[calleeName(call.Fun)].(*types.Builtin)
	return ok && builtin.Name() == "len"
}

func isArgs(obj types.Object) bool {
	return obj != nil && obj.Name() == "Args" && topLevel(obj) && obj.Pkg().Path() == "os"
}

// readsArguments reports whether obj is os.Args, used by the program's own code for more than the program's name.
func (p *pkg) readsArguments(obj types.Object, stack []ast.Node) bool {
	if !isArgs(obj) || p.unit.Pkg.ThirdParty {
		return false
	}
	if len(stack) >= 2 {
		if index, ok := stack[len(stack)-2].(*ast.IndexExpr); ok {
			value := p.Info.Types[index.Index].Value
			return value == nil || value.String() != "0"
		}
	}
	return true
}

// declaresIn reports whether the code of n declares something by itself.
func (p *pkg) declaresIn(n ast.Node) bool { return within(p.declaring, n) }

// within reports whether one of the sorted positions lies in n.
func within(positions []token.Pos, n ast.Node) bool {
	i, _ := slices.BinarySearch(positions, n.Pos())
	return i < len(positions) && positions[i] < n.End()
}
