package outline

import (
	"bytes"
	"go/ast"
	"go/token"
)

// DropBodies empties the functions of files that keep does not want, and reports whether it wanted any.
// The bodies that take their place type-check whatever the results, so the others can be checked.
func DropBodies(files []*ast.File, keep func(*ast.FuncDecl) bool) (kept bool) {
	for _, file := range files {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				if keep(decl) {
					kept = true
				} else {
					decl.Body = endless(decl.Body)
				}
			case *ast.GenDecl:
				ast.Inspect(decl, func(n ast.Node) bool {
					if lit, ok := n.(*ast.FuncLit); ok {
						lit.Body = endless(lit.Body)
					}
					return true
				})
			}
		}
	}
	return kept
}

// endless returns "{ for {} }" in the place of a body, which may be nil.
func endless(body *ast.BlockStmt) *ast.BlockStmt {
	var from, to token.Pos
	if body != nil {
		from, to = body.Lbrace, body.Rbrace
	}
	return &ast.BlockStmt{Lbrace: from, List: []ast.Stmt{&ast.ForStmt{For: from, Body: &ast.BlockStmt{Lbrace: from, Rbrace: from}}}, Rbrace: to}
}

// DropData empties each slice literal that is more than limit plain numbers, such as an embedded file's bytes:
// its syntax tree would take fifty times the text. One keyed item is left, which stands for items that are not
// known. No other code changes its line or column. DropData overwrites src.
func DropData(src []byte, limit int) []byte {
	if len(src) < 2*limit {
		return src
	}
	const marker = "0:0,"
	out := src[:0] // never overtakes the reader
	for i := 0; i < len(src); {
		end := tokenEnd(src, i)
		if src[i] == '{' && endsInSliceType(out) {
			data := src[end:]
			data = data[:len(data)-len(bytes.TrimLeft(data, "0123456789abcdefABCDEFxX_, \t\r\n"))]
			if bytes.HasPrefix(src[end+len(data):], []byte("}")) && bytes.Count(data, []byte(",")) > limit {
				i = end + len(data)
				lines, columns := extent(data) // before the marker overwrites any of it
				if lines == 0 {
					columns -= len(marker)
				}
				out = appendSpace(append(out, "{"+marker...), lines, columns)
				continue
			}
		}
		out, i = append(out, src[i:end]...), end
	}
	return out
}

// endsInSliceType reports whether text ends in "[]T".
func endsInSliceType(text []byte) bool {
	i := len(text)
	for i > 0 && isWordByte(text[i-1]) {
		i--
	}
	return bytes.HasSuffix(text[:i], []byte("[]"))
}
