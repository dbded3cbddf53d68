package difftest

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/difftest/harness"
)

// A source is a Go file of the corpus.
type source struct {
	path string
	text []byte
	*ast.File
}

// A splice replaces the text between two positions of a source.
type splice struct {
	from, to token.Pos
	text     string
}

func (s source) between(from, to token.Pos) string {
	return string(s.text[from-s.FileStart : to-s.FileStart])
}

// harmlessEdits change no program's behaviour. Each is given one file, and the others of its package.
var harmlessEdits = []struct {
	name string
	edit func(file source, pkg []source) []splice
}{
	{"rename functions", renameFunctions},
	{"pad bodies", padBodies},
	{"reorder functions", reorderFunctions},
	{"add imports", func(file source, _ []source) []splice {
		const imports = `; import (_ "flag"; _ "github.com/spf13/cobra"; _ "github.com/alecthomas/kong"; _ "github.com/mark3labs/mcp-go/server")`
		return []splice{{file.Name.End(), file.Name.End(), imports}}
	}},
}

// TestHarmlessEdits demands the same findings and the same surface after each of a series of harmless edits.
func TestHarmlessEdits(t *testing.T) {
	dir := newCorpus(t)
	before := judgeCorpus(t, dir)
	summary := func(v *verdict) (lines []string) {
		for _, f := range v.findings {
			lines = append(lines, f.Code+" in "+filepath.Base(f.File))
		}
		return slices.Sorted(slices.Values(slices.Concat(lines, v.items, slices.Repeat([]string{"gap"}, v.gaps))))
	}
	check := func(edit string) {
		after := judgeCorpus(t, dir)
		for _, folder := range slices.Sorted(maps.Keys(before)) {
			if was, is := summary(before[folder]), summary(after[folder]); !slices.Equal(was, is) {
				t.Errorf("%s changes %s\nfrom %q\nto   %q", edit, folder, was, is)
			}
		}
		before = after
	}
	eachFile(t, dir, func(path string, text []byte) {
		harness.Write(t, path, string(bytes.ReplaceAll(text, []byte(modulePath), []byte("example.org/tests/examples/mock"))))
	})
	check("renaming the module")
	for _, e := range harmlessEdits {
		edits := 0
		for _, pkg := range parsePackages(t, dir) {
			for _, file := range pkg {
				splices := e.edit(file, pkg)
				slices.SortFunc(splices, func(a, b splice) int { return int(a.from - b.from) })
				text, at := "", file.FileStart
				for _, s := range splices {
					text, at = text+file.between(at, s.from)+s.text, s.to
				}
				harness.Write(t, file.path, text+file.between(at, file.FileEnd))
				edits += len(splices)
			}
		}
		if edits < 100 {
			t.Errorf("%s made only %d edits", e.name, edits)
		}
		check(e.name)
	}
}

func eachFile(t *testing.T, dir string, visit func(path string, text []byte)) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(path)
		visit(path, text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func parsePackages(t *testing.T, dir string) map[string][]source {
	t.Helper()
	packages := map[string][]source{}
	eachFile(t, dir, func(path string, text []byte) {
		if filepath.Ext(path) != ".go" {
			return
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		packages[filepath.Dir(path)] = append(packages[filepath.Dir(path)], source{path, text, file})
	})
	return packages
}

// functions returns a file's functions and methods, but for those that Go itself calls.
func functions(file source) (list []*ast.FuncDecl) {
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Name.Name != "init" && fn.Name.Name != "main" {
			list = append(list, fn)
		}
	}
	return list
}

// renameFunctions gives unexported functions names that suggest they end the process or serve tests.
func renameFunctions(file source, pkg []source) (splices []splice) {
	renamed := map[string]bool{}
	for _, other := range pkg {
		for _, fn := range functions(other) {
			renamed[fn.Name.Name] = fn.Recv == nil && !fn.Name.IsExported() && types.Universe.Lookup(fn.Name.Name) == nil
		}
	}
	for n := range ast.Preorder(file.File) {
		if id, ok := n.(*ast.Ident); ok && id != file.Name && renamed[id.Name] {
			splices = append(splices, splice{id.Pos(), id.End(), "fatalExitMustTest_" + id.Name})
		}
	}
	return splices
}

// padBodies starts each function and function literal with forty statements that do nothing.
// It leaves out those that call nothing, since OP104 spares the flags of a command that is only a stub.
func padBodies(file source, _ []source) (splices []splice) {
	padding := "{ padding := 0; " + strings.Repeat("if padding++; padding < 0 { padding = 0 }; ", 20) + "};"
	for n := range ast.Preorder(file.File) {
		var body *ast.BlockStmt
		switch n := n.(type) {
		case *ast.FuncDecl:
			body = n.Body
		case *ast.FuncLit:
			body = n.Body
		}
		if body != nil && strings.Contains(file.between(body.Pos(), body.End()), "(") {
			splices = append(splices, splice{body.Lbrace + 1, body.Lbrace + 1, padding})
		}
	}
	return splices
}

func reorderFunctions(file source, _ []source) (splices []splice) {
	extent := func(fn *ast.FuncDecl) (from, to token.Pos) {
		if from, to = fn.Pos(), fn.End(); fn.Doc != nil {
			from = fn.Doc.Pos()
		}
		return from, to + token.Pos(bytes.IndexByte(file.text[to-file.FileStart:], '\n'))
	}
	list := functions(file)
	for i, fn := range list {
		from, to := extent(fn)
		splices = append(splices, splice{from, to, file.between(extent(list[len(list)-1-i]))})
	}
	return splices
}
