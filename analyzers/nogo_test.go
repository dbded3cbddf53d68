package analyzers_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/txtar"

	"github.com/opvet/opvet/analyzers"
)

// TestAsNogoRunsIt gives the analyzer what Bazel does: no module, relative file names, and import paths without a dot.
func TestAsNogoRunsIt(t *testing.T) {
	t.Parallel()
	files, err := txtar.FS(txtar.Parse([]byte(`
-- go.mod --
module app
-- main.go --
package main
import ("flag"; "app/list")
func main() { list.Define(); flag.Bool("limit", false, ""); flag.Parse() }
-- list/list.go --
package list
import "flag"
func Define() { flag.Int("limit", 0, "") }
`)))
	dir := t.TempDir()
	if err != nil || os.CopyFS(dir, files) != nil {
		t.Fatal("cannot write the module", err)
	}
	loaded, err := packages.Load(&packages.Config{
		Mode: packages.LoadAllSyntax, Dir: dir,
		ParseFile: func(fset *token.FileSet, name string, src []byte) (*ast.File, error) {
			return parser.ParseFile(fset, strings.TrimPrefix(name, dir+string(os.PathSeparator)), src, parser.ParseComments)
		},
	}, "./...")
	if err != nil {
		t.Fatal(err)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{analyzers.Analyzer}, loaded, nil)
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, root := range graph.Roots {
		for _, d := range root.Diagnostics {
			found = append(found, root.Package.Fset.Position(d.Pos).Filename+" "+d.Category)
		}
	}
	if want := []string{"main.go OP301"}; !slices.Equal(found, want) {
		t.Errorf("found %q, want %q", found, want)
	}
}
