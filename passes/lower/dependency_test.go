package lower_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"testing"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/passes/lower"
)

func TestSignOfAServer(t *testing.T) {
	for source, want := range map[string]bool{
		`const listTools = "tools/list"`:                       true,
		`func init() { handlers.Add("tools/list", list) }`:     true,
		`var ListTools = methodAttribute.String("tools/list")`: false,
	} {
		file, err := parser.ParseFile(token.NewFileSet(), "dep.go", "package dep\n"+source, 0)
		if err != nil {
			t.Fatal(err)
		}
		if got := slices.Contains(lower.DependencySigns([]*ast.File{file}), ir.ServesTools); got != want {
			t.Errorf("%s shows a server: %t, want %t", source, got, want)
		}
	}
}
