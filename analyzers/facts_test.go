package analyzers_test

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/opvet/opvet/analyzers"
)

// factSizes returns, by package, the bytes that a host stores for opvet's facts.
func factSizes(t *testing.T, dir string, patterns ...string) map[string]int {
	t.Helper()
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax | packages.NeedModule, Dir: dir}, patterns...)
	if err != nil || packages.PrintErrors(pkgs) > 0 {
		t.Fatal("loading: ", err)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{analyzers.Analyzer}, pkgs, nil)
	if err != nil {
		t.Fatal(err)
	}
	sizes := map[string]int{}
	for action := range graph.All() {
		for _, f := range action.AllPackageFacts() {
			if f.Package == action.Package.Types {
				var encoded bytes.Buffer
				if err := gob.NewEncoder(&encoded).Encode(f.Fact); err != nil {
					t.Fatal(err)
				}
				sizes[f.Package.Path()] += encoded.Len()
			}
		}
	}
	return sizes
}

// TestFactBudget lays out a large command line as they usually are: a package to each command, a
// helper that they all share, and a root above them. Hosts store, hash and decode every byte of their facts.
func TestFactBudget(t *testing.T) {
	t.Parallel()
	const commands = 40
	var options, work, imports, calls strings.Builder
	for i := range 10 {
		fmt.Fprintf(&options, "\tset.String(\"option-%d\", \"default\", \"what option %[1]d is for\")\n", i)
	}
	for i := range 200 {
		fmt.Fprintf(&work, "\tfor i := range n { if i%%%d == 0 { _ = os.Remove(os.Args[i]) } }\n", i+2)
	}
	files := map[string]string{
		"go.mod":           "module m\ngo 1.26\n",
		"main.go":          `package main; import "m/root"; func main() { root.New() }`,
		"shared/shared.go": "package shared\nimport \"flag\"\nfunc Add(set *flag.FlagSet) {\n" + strings.ReplaceAll(options.String(), "option-", "shared-") + "}",
		"work/work.go":     "package work\nimport \"os\"\nfunc Do(n int) {\n" + work.String() + "}",
	}
	for i := range commands {
		files[fmt.Sprintf("c%d/c.go", i)] = fmt.Sprintf(`package c%d
import ("flag"; "os"; "m/shared"; "m/work")
func New() *flag.FlagSet {
	set := flag.NewFlagSet("c%[1]d", flag.ExitOnError)
%s	shared.Add(set)
	return set
}
func Run(n int) {
	work.Do(n)
%s}`, i, &options, &work)
		fmt.Fprintf(&imports, "import \"m/c%d\"\n", i)
		fmt.Fprintf(&calls, "\tc%d.New()\n", i)
	}
	files["root/root.go"] = "package root\n" + imports.String() + "func New() {\n" + calls.String() + "}"
	dir := t.TempDir()
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}

	sizes := factSizes(t, dir, ".")
	if sizes["m/root"] < commands*200 || sizes["m/c0"] == 0 {
		t.Fatalf("the facts lack the commands: %v", sizes)
	}
	for path, size := range sizes {
		budget := 0 // for the program and the standard library
		switch {
		case path == "m/root":
			budget = commands * 1500 // each constructor once, the helper once for all, and none of the work
		case path == "m/shared":
			budget = 3000
		case path == "m/work" || strings.HasPrefix(path, "m/c"):
			budget = 4 * work.Len() // an importer may call the work, of which a command has two copies
		}
		if size > budget {
			t.Errorf("the facts of %s take %d bytes, and its budget is %d", path, size, budget)
		}
	}
	t.Logf("a command: %d bytes; the root: %d", sizes["m/c0"], sizes["m/root"])
}
