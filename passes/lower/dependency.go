package lower

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
)

// Of a dependency that uses no modelled library, only the helpers are lowered, and its signs are recorded.
// Both are told by syntax alone, so that a driver can leave all other bodies unread.

// IsHelper reports whether a dependency's function may pass a program's own values along: it is generic,
// it answers a question about any value, or it turns a value of a predeclared type into a pointer.
func IsHelper(fn *ast.FuncDecl) bool {
	if fn.Recv != nil || fn.Body == nil {
		return false
	}
	if fn.Type.TypeParams != nil {
		return true
	}
	if fn.Type.Params.NumFields() != 1 || fn.Type.Results.NumFields() != 1 {
		return false
	}
	if param := types.ExprString(fn.Type.Params.List[0].Type); param == "any" || param == "interface{}" {
		return types.ExprString(fn.Type.Results.List[0].Type) == "bool"
	}
	result, isPointer := fn.Type.Results.List[0].Type.(*ast.StarExpr)
	if !isPointer {
		return false
	}
	elem, ok := result.X.(*ast.Ident)
	return ok && types.Universe.Lookup(elem.Name) != nil
}

// MayMatter reports whether the text of a dependency's file may have a helper or a sign in it.
func MayMatter(src []byte) bool {
	if bytes.Contains(src, []byte("os.Args[")) || bytes.Contains(src, []byte(listTools)) {
		return true
	}
	for rest, found := src, true; found; {
		_, rest, found = bytes.Cut(rest, []byte("\nfunc "))
		header, _, _ := bytes.Cut(rest, []byte("\n"))
		name, params, _ := bytes.Cut(header, []byte("("))
		_, result, isPointer := bytes.Cut(params, []byte(") *"))
		result, _, _ = bytes.Cut(result, []byte(" "))
		asks := bytes.Contains(params, []byte(" any) bool")) || bytes.Contains(params, []byte(" interface{}) bool"))
		if len(name) > 0 && (asks || bytes.Contains(name, []byte("[")) || isPointer && types.Universe.Lookup(string(result)) != nil) {
			return true
		}
	}
	return false
}

// DependencySigns returns the kinds of sign in a dependency's files.
func DependencySigns(files []*ast.File) (kinds []ir.SignKind) {
	for _, file := range files {
		var label ast.Expr // all that a method is given, as in telemetry's Key.String("tools/list")
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.CallExpr:
				if _, selects := n.Fun.(*ast.SelectorExpr); selects && len(n.Args) == 1 {
					label = n.Args[0]
				}
			case *ast.SliceExpr:
				if slicesArguments(n) {
					kinds = append(kinds, ir.ParsesArguments)
				}
			case *ast.BasicLit:
				if n.Kind == token.STRING && n.Value == `"`+listTools+`"` && n != label {
					kinds = append(kinds, ir.ServesTools)
				}
			}
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// slicesArguments reports whether e takes the program's arguments, as os.Args[1:] does.
func slicesArguments(e *ast.SliceExpr) bool {
	args, ok := e.X.(*ast.SelectorExpr)
	return ok && e.Low != nil && types.ExprString(args) == "os.Args"
}

// collectHelpers makes an item of each helper.
func (p *pkg) collectHelpers() {
	for _, file := range p.Files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && IsHelper(fn) {
				p.collectFunc(fn)
			}
		}
	}
}
