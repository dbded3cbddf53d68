// Package adaptertest runs the specifications of adapters: small programs, each with what the model makes of it.
package adaptertest

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/opvet/opvet/analyzers"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/output/inspect"
	"github.com/opvet/opvet/internal/output/inventory"
	"github.com/opvet/opvet/internal/settings"
	"github.com/opvet/opvet/model"
	"github.com/opvet/opvet/passes/lower"
	"github.com/opvet/opvet/passes/surface"
)

// Spec is one statement about an adapter, and a program that shows it.
type Spec struct {
	Says string
	// Main is the body of func main, and Decls the package's other declarations. Imports are added as they are used.
	// A single quote stands for a back quote, so that a raw string can hold struct tags.
	Main, Decls string
	// Version, if set, is the version that the library is taken to have. It is compiled against that of testdata/go.mod.
	Version string
	// Shows is what opvet inspect prints, without positions and padding. It is not compared if it is empty.
	Shows string
	// Finds holds the start of each finding, such as "OP306 --port", in the order of their lines.
	Finds []string
	// AnyFindings leaves the findings unchecked.
	AnyFindings bool
	// Check, if set, looks at what inspect does not print.
	Check func(*testing.T, *model.Model)
}

// Run checks specs of the library at path. Its package is known by its usual name, as are the standard ones and those of also.
func Run(t *testing.T, path string, specs []Spec, also ...string) {
	t.Helper()
	loaded, err := load()
	if err != nil {
		t.Fatal(err)
	}
	for _, spec := range specs {
		t.Run(spec.Says, func(t *testing.T) {
			m := loaded.evaluate(t, spec, path, also)
			if got, want := shown(t, m), tidy(spec.Shows); want != "" && got != want {
				t.Errorf("inspect shows:\n%s\n\nwant:\n%s", got, want)
			}
			var found []string
			_, result := analyzers.Judge(m, nil, nil, new(settings.Settings))
			for _, f := range result.Findings {
				found = append(found, f.Code+" "+f.Message)
			}
			if !spec.AnyFindings && !slices.EqualFunc(found, spec.Finds, strings.HasPrefix) {
				t.Errorf("found %q, want %q", found, spec.Finds)
			}
			if spec.Check != nil {
				spec.Check(t, m)
			}
		})
	}
}

var standard = []string{"context", "encoding/json", "errors", "fmt", "log", "math/big", "os", "reflect", "slices", "strconv", "strings", "sync", "time"}

// libraries are the packages that a spec can import, by path.
type libraries struct {
	fset     *token.FileSet
	packages map[string]*packages.Package
}

// load reads the types of the libraries from export data, at the versions of testdata/go.mod.
var load = sync.OnceValues(func() (*libraries, error) {
	_, file, _, _ := runtime.Caller(0)
	l := &libraries{token.NewFileSet(), map[string]*packages.Package{}}
	cfg := &packages.Config{
		Mode: packages.NeedName | packages.NeedExportFile | packages.NeedModule,
		Dir:  filepath.Join(filepath.Dir(file), "../../../../testdata"),
	}
	loaded, err := packages.Load(cfg, slices.Concat(standard, slices.Collect(maps.Keys(library.Tested)), []string{library.MCPGoServer, library.FFCLI, library.FFVal})...)
	// The standard importer reads the export data of its own Go release, which x/tools may not yet.
	exports := importer.ForCompiler(l.fset, "gc", func(path string) (io.ReadCloser, error) { return os.Open(l.packages[path].ExportFile) })
	for _, pkg := range loaded {
		if l.packages[pkg.PkgPath] = pkg; len(pkg.Errors) > 0 {
			return nil, pkg.Errors[0]
		}
		if pkg.Types, err = exports.Import(pkg.PkgPath); err != nil {
			return nil, err
		}
	}
	return l, err
})

// Import implements types.Importer.
func (l *libraries) Import(path string) (*types.Package, error) { return l.packages[path].Types, nil }

func (l *libraries) evaluate(t *testing.T, spec Spec, path string, also []string) *model.Model {
	t.Helper()
	body, header := strings.ReplaceAll(spec.Decls+"\nfunc main() {\n"+spec.Main+"\n}\n", "'", "`"), "package main\n"
	for _, imported := range slices.Concat(standard, also, []string{path}) {
		if regexp.MustCompile(`\b` + l.packages[imported].Name + `\.[A-Z]`).MatchString(body) {
			header += fmt.Sprintf("import %q\n", imported)
		}
	}
	m, err := l.evaluateText(filepath.Join(t.TempDir(), "main.go"), header+body, l, l.exports(path, spec.Version, also))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// exports returns what a program needs to know of the library at path, and of those of also. version may be empty.
func (l *libraries) exports(path, version string, also []string) (exports []*ir.Export) {
	for _, imported := range slices.Sorted(maps.Keys(l.packages)) {
		if dep := l.packages[imported]; dep.Module != nil && (imported == path || slices.Contains(also, imported)) {
			module := &analysis.Module{Path: dep.Module.Path, Version: dep.Module.Version}
			if imported == path {
				module.Version = cmp.Or(version, module.Version)
			}
			exports = append(exports, ir.Link(lower.Package(lower.Source{Fset: l.fset, Pkg: dep.Types, Module: module}, lower.Version, nil), nil).Export())
		}
	}
	return exports
}

// evaluateText returns the model of a main package of one file, or why that does not compile.
func (l *libraries) evaluateText(name, text string, imports types.Importer, exports []*ir.Export) (*model.Model, error) {
	file, err := parser.ParseFile(l.fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
		Instances: map[*ast.Ident]types.Instance{}, Scopes: map[ast.Node]*types.Scope{}, FileVersions: map[*ast.File]string{},
	}
	pkg, err := (&types.Config{Importer: imports}).Check("example.com/app", l.fset, []*ast.File{file}, info)
	if err != nil {
		return nil, err
	}
	source := lower.Source{Fset: l.fset, Files: []*ast.File{file}, Pkg: pkg, Info: info, Module: &analysis.Module{Path: pkg.Path()}}
	return surface.Evaluate(ir.Link(lower.Package(source, lower.Whole, exports), exports), new(settings.Settings)), nil
}

// incidental matches what inspect prints of every program: the library, positions, surfaces and tokens.
var incidental = regexp.MustCompile(`(?m)(, )?[\w/-]+, \S*main\.go:\d+| \(\S*main\.go:\d+\)|^  (surfaces|tokens): .*$`)

func shown(t *testing.T, m *model.Model) string {
	t.Helper()
	var out strings.Builder
	if err := inspect.Formats["text"](&out, &inspect.Page{Surface: inventory.Of(m)}); err != nil {
		t.Fatal(err)
	}
	return tidy(strings.ReplaceAll(incidental.ReplaceAllString(out.String(), ""), "()", ""))
}

// tidy drops empty lines, and all space that only lines up columns.
func tidy(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return strings.Join(lines, "\n")
}

// CutShort checks a model whose tree has 2^24 paths. The walk must list a good part of it, stop early, and say so.
func CutShort(t *testing.T, m *model.Model) {
	t.Helper()
	nodes, said := 0, false
	for n := range m.CommandLine().All() {
		nodes++
		said = said || len(n.MoreCommands) > 0
	}
	if nodes < 1000 || nodes > 1<<18 || !said {
		t.Errorf("%d commands are listed, and that there are more is said: %t", nodes, said)
	}
}
