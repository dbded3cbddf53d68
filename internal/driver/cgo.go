package driver

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// followsFromC reports whether a type error may be due only to C's declarations being unknown,
// as they are when the C compiler is not run: that is, whether its statement touches one.
func followsFromC(err types.Error, files []*ast.File, info *types.Info) bool {
	// An outline has no record to judge by. And an operand next to an unknown one may go
	// unvisited, so that a variable or import seems unused; that hides nothing from the analysis.
	if info == nil || err.Soft {
		return true
	}
	if strings.HasPrefix(err.Msg, "undefined: ") {
		return false
	}
	i := slices.IndexFunc(files, func(f *ast.File) bool { return f.FileStart <= err.Pos && err.Pos <= f.FileEnd })
	if i < 0 {
		return false
	}
	path, _ := astutil.PathEnclosingInterval(files[i], err.Pos, err.Pos)
	for _, enclosing := range path {
		switch enclosing.(type) {
		case ast.Stmt, ast.Spec, ast.Decl:
			return touchesC(enclosing, info)
		}
	}
	return false
}

func touchesC(root ast.Node, info *types.Info) bool {
	for node := range ast.Preorder(root) {
		id, _ := node.(*ast.Ident)
		switch object := info.Uses[id].(type) {
		case nil, *types.Builtin, *types.Label:
		case *types.PkgName:
			if object.Imported().Path() == "C" {
				return true
			}
		default:
			if isUnknown(object.Type(), 3) {
				return true
			}
		}
	}
	return false
}

// isUnknown reports whether t is an invalid type, or is made of one within depth steps.
func isUnknown(t types.Type, depth int) bool {
	if depth < 0 {
		return false
	}
	unknown := func(v *types.Var) bool { return isUnknown(v.Type(), depth-1) }
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Kind() == types.Invalid
	case *types.Map:
		return isUnknown(t.Key(), depth-1) || isUnknown(t.Elem(), depth-1)
	case *types.Array:
		return t.Len() < 0 || isUnknown(t.Elem(), depth-1)
	case interface{ Elem() types.Type }:
		return isUnknown(t.Elem(), depth-1)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), unknown)
	case *types.Signature:
		return slices.ContainsFunc(slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables()), unknown)
	}
	return false
}
