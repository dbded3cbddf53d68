package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
)

// listTools is the MCP method that every server of tools answers.
const listTools = "tools/list"

// findSigns records what shows that a package parses the command line, or serves tools, without a modelled library.
// Code that is evaluated needs no sign of what it does with os.Args.
func (p *pkg) findSigns(extent Extent) {
	if !p.unit.Pkg.ThirdParty {
		return
	}
	kinds := slices.Concat(p.Signs, DependencySigns(p.Files))
	if extent == Helpers && slices.Contains(kinds, ir.ParsesArguments) {
		p.addSign(ir.ParsesArguments, token.NoPos)
	}
	if serves, known := library.ServesTools(p.Pkg.Path()); serves || !known && slices.Contains(kinds, ir.ServesTools) {
		p.addSign(ir.ServesTools, token.NoPos)
	}
}

// answersListTools reports whether n picks code by the name of the method, as a server does. A client only sends the name.
func (p *pkg) answersListTools(n ast.Node) bool {
	names := func(e ast.Expr) bool {
		value := p.Info.Types[e].Value
		return value != nil && value.Kind() == constant.String && constant.Compare(value, token.EQL, constant.MakeString(listTools))
	}
	isFunc := func(e ast.Expr) bool { return kindOf(p.Info.TypeOf(e)) == reflect.Func }
	switch n := n.(type) {
	case *ast.CaseClause:
		return slices.ContainsFunc(n.List, names)
	case *ast.BinaryExpr:
		return n.Op == token.EQL && (names(n.X) || names(n.Y))
	case *ast.KeyValueExpr: // a set of names, or a table of texts, picks no code
		return names(n.Key) && p.Info.Types[n.Value].Value == nil && !types.Identical(p.Info.TypeOf(n.Value), types.NewStruct(nil, nil))
	case *ast.IndexExpr:
		return names(n.Index)
	case *ast.CallExpr:
		return len(n.Args) > 1 && slices.ContainsFunc(n.Args, names) && slices.ContainsFunc(n.Args, isFunc)
	}
	return false
}

func (p *pkg) addSign(kind ir.SignKind, at token.Pos) {
	if !slices.ContainsFunc(p.unit.Signs, func(s ir.Sign) bool { return s.Kind == kind }) {
		holder := p.newDecl("", ir.InitDecl, at)
		p.unit.Signs = append(p.unit.Signs, ir.Sign{Kind: kind, Path: p.Pkg.Path(), At: ir.Loc{Decl: holder, Pos: holder.Pos}})
	}
}
