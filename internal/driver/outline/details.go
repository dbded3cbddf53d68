package outline

import (
	"go/ast"
	"slices"
)

// The functions of this file remove details that only the wording of a type error can show.

// DropParameterNames blanks the names in the signatures of the functions that keep does not want.
// The type checker would make a scope of them for each function.
func DropParameterNames(files []*ast.File, keep func(*ast.FuncDecl) bool) {
	for _, file := range files {
		for _, decl := range file.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok || keep(fn) {
				continue
			}
			for _, list := range [...]*ast.FieldList{fn.Recv, fn.Type.Params, fn.Type.Results} {
				for i := 0; list != nil && i < len(list.List); i++ {
					for _, name := range list.List[i].Names {
						name.Name = "_"
					}
				}
			}
		}
	}
}

// standInFor returns a type that can take the place of that of a private field, since it has the same size and is
// just as comparable. It returns nil if there is none. Private fields lead to most of the packages that a type needs.
func standInFor(field *ast.Field) ast.Expr {
	if len(field.Names) == 0 || field.Tag != nil || slices.ContainsFunc(field.Names, (*ast.Ident).IsExported) {
		return nil
	}
	nothing := func() ast.Expr { return &ast.StructType{Struct: field.Type.Pos(), Fields: new(ast.FieldList)} }
	switch t := field.Type.(type) {
	case *ast.StarExpr, *ast.ChanType:
		return &ast.StarExpr{Star: t.Pos(), X: nothing()}
	case *ast.MapType, *ast.FuncType:
		return &ast.FuncType{Func: t.Pos(), Params: new(ast.FieldList)}
	case *ast.ArrayType:
		if t.Len == nil {
			return &ast.ArrayType{Lbrack: t.Pos(), Elt: nothing()}
		}
	}
	return nil
}
