package lower

import (
	"go/ast"
	"go/build/constraint"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"

	"github.com/opvet/opvet/internal/engine/ir"
)

// listFiles records which files the host has chosen. No host says what build context it loaded,
// so this is how a later stage tells whether it is the one that a manifest describes.
func (p *pkg) listFiles() {
	if p.unit.Pkg.ThirdParty {
		return
	}
	for _, file := range p.Files {
		at := p.Fset.Position(file.Package)
		p.unit.Files = append(p.unit.Files, ir.File{Name: filepath.Base(at.Filename), Constraint: constraintOf(file), Loaded: true, Line: int32(at.Line)})
	}
	for _, name := range p.IgnoredFiles {
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		text, _ := p.ReadFile(name) // one that cannot be read has no constraint to excuse its absence
		file, _ := parser.ParseFile(token.NewFileSet(), name, append(text, '\n'), parser.PackageClauseOnly|parser.ParseComments)
		p.unit.Files = append(p.unit.Files, ir.File{Name: filepath.Base(name), Constraint: constraintOf(file)})
	}
	if p.unit.Main && p.GOOS != "" {
		p.unit.Files = append(p.unit.Files, ir.File{Constraint: p.GOOS + " && " + p.GOARCH, Loaded: true})
	}
	// An editor may load another platform than that of its own process.
	for _, imported := range p.Pkg.Imports() {
		if imported.Path() != "runtime" {
			continue
		}
		for _, name := range []string{"GOOS", "GOARCH"} {
			if c, ok := imported.Scope().Lookup(name).(*types.Const); ok && c.Val().Kind() == constant.String {
				p.unit.Files = append(p.unit.Files, ir.File{Constraint: constant.StringVal(c.Val()), Loaded: true})
			}
		}
	}
}

func constraintOf(file *ast.File) string {
	for _, group := range file.Comments {
		if file.Package.IsValid() && group.Pos() > file.Package {
			break
		}
		for _, comment := range group.List {
			if constraint.IsGoBuild(comment.Text) {
				return strings.TrimSpace(strings.TrimPrefix(comment.Text, "//go:build"))
			}
		}
	}
	return ""
}
