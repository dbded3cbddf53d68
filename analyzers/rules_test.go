package analyzers_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/opvet/opvet/analyzers"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/settings"
	"github.com/opvet/opvet/model"
	"github.com/opvet/opvet/passes/surface"
)

var update = flag.Bool("update", false, "rewrite diagnostics.md")

const preamble = `# Diagnostics

<!-- Generated from the rules by: go test ./analyzers -run DiagnosticsPage -update -->

All rules but the house rules, OP601 to OP605, are on by default, and any finding fails a run. A rule fires only on what is proven: nothing is missing
from a set that unknown code may add to, and definitions on paths that exclude each other do not collide.
` + "`opvet explain CODE`" + ` prints a rule's section.

| Code | Name | Severity | Fires when |
|---|---|---|---|
`

func TestDiagnosticsPage(t *testing.T) {
	var table, pages strings.Builder
	for _, r := range analyzers.Rules() {
		fmt.Fprintf(&table, "| [%s](#%s) | %s | %s | %s |\n", r.Code, r.Anchor(), r.Name, r.Default(), r.Summary)
		pages.WriteString("\n" + r.Page())
	}
	const file = "../diagnostics.md"
	want := preamble + table.String() + pages.String()
	if *update {
		if err := os.WriteFile(file, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(file); err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Errorf("diagnostics.md is stale (%v); run go test ./analyzers -run DiagnosticsPage -update", err)
	}
}

// program completes an example with a package clause and the imports that it uses.
func program(example string) []byte {
	imports := map[string]string{
		"context": "context", "fmt": "fmt", "os": "os", "viper": library.Viper, "json": "encoding/json", "flag": library.Flag, "pflag": library.Pflag,
		"cobra": library.Cobra, "mcp": library.GoSDK, "server": library.MCPGoServer,
		"op": library.Op, "opcobra": library.OpCobra, "opmcp": library.OpMCP,
	}
	if strings.Contains(example, "server.") {
		imports["mcp"] = library.MCPGo
	}
	text := "package main\n"
	for name, path := range imports {
		if regexp.MustCompile(`[^\w./]` + name + `\.[A-Z]`).MatchString(example) {
			text += fmt.Sprintf("import %q\n", path)
		}
	}
	return []byte(text + example)
}

// TestExamples demands that a rule's bad example has that one finding, and its good example none.
func TestExamples(t *testing.T) {
	t.Parallel()
	dir := cases(t)
	cfg := &packages.Config{Mode: packages.LoadAllSyntax | packages.NeedModule, Dir: dir, Overlay: map[string][]byte{}}
	want := map[string][]string{}
	for _, r := range analyzers.Rules() {
		if r.Bad != "" {
			cfg.Overlay[filepath.Join(dir, "rules", r.Code+"bad", "main.go")] = program(r.Bad)
			cfg.Overlay[filepath.Join(dir, "rules", r.Code+"good", "main.go")] = program(r.Good)
			want[r.Code+"bad"], want[r.Code+"good"] = []string{r.Code}, nil
		}
	}
	loaded, err := packages.Load(cfg, "./rules/...")
	if err != nil || packages.PrintErrors(loaded) > 0 || len(loaded) != len(want) {
		t.Fatalf("loaded %d of %d examples: %v", len(loaded), len(want), err)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{analyzers.Analyzer, surface.Analyzer}, loaded, &checker.Options{SanityCheck: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, root := range graph.Roots {
		if root.Analyzer == surface.Analyzer { // it is a root only so that its result is kept
			continue
		}
		var got []string
		for _, d := range root.Diagnostics {
			got = append(got, d.Category)
		}
		if code := filepath.Base(root.Package.PkgPath)[:len("OP601")]; strings.HasPrefix(code, "OP6") {
			got = foundWith(root, code)
		}
		if name := filepath.Base(root.Package.PkgPath); root.Err != nil || !slices.Equal(got, want[name]) {
			t.Errorf("%s: got %v (%v), want %v", name, root.Diagnostics, root.Err, want[name])
		}
	}
}

// foundWith returns the codes of a package's findings once a rule is turned on.
func foundWith(root *checker.Action, code string) (codes []string) {
	i := slices.IndexFunc(root.Deps, func(a *checker.Action) bool { return a.Analyzer == surface.Analyzer })
	_, result := analyzers.Judge(root.Deps[i].Result.(*model.Model), nil, nil, &settings.Settings{Rules: settings.Switches{{Rule: code, On: true}}})
	for _, f := range result.Findings {
		codes = append(codes, f.Code)
	}
	return codes
}
