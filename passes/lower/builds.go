package lower

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"

	"github.com/opvet/opvet/internal/engine/ir"
)

// markVarying sets ir.Varies on the functions that a file of another build declares too.
func (p *pkg) markVarying() {
	elsewhere := map[string]bool{}
	for _, name := range p.IgnoredFiles {
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		text, _ := p.ReadFile(name) // one that cannot be read declares nothing
		file, _ := parser.ParseFile(token.NewFileSet(), name, append(text, '\n'), parser.SkipObjectResolution)
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && file.Name.Name == p.Pkg.Name() && fn.Name.Name != "init" && fn.Name.Name != "main" {
				elsewhere[fn.Name.Name] = true
			}
		}
	}
	for _, d := range p.unit.Decls {
		if it := p.bySym[d.Sym]; it != nil && it.fn != nil && elsewhere[it.fn.Name.Name] {
			d.Flags |= ir.Varies
		}
	}
}
