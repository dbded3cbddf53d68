package host_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/opvet/opvet/internal/host"
)

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestFailureBelowIsReportedAbove(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{
		"go.mod": "module m\n", "top.go": `package top; import _ "m/middle"`,
		"middle/m.go": `package middle; import _ "m/bottom"`, "bottom/b.go": "package bottom",
	})
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Dir: dir}, ".")
	if err != nil {
		t.Fatal(err)
	}
	for want, fail := range map[string]func() error{
		"checked": func() error { return nil },
		"this package was not checked, because opvet failed on m/bottom: an error": func() error { return errors.New("an error") },
		"this package was not checked, because opvet failed on m/bottom: a panic":  func() error { panic("a panic") },
	} {
		required := &analysis.Analyzer{Name: "required", Doc: "d", Run: func(pass *analysis.Pass) (any, error) {
			if pass.Pkg.Name() == "bottom" {
				return nil, fail()
			}
			return nil, nil
		}}
		root := &analysis.Analyzer{Name: "root", Doc: "d", Requires: []*analysis.Analyzer{required}, Run: func(pass *analysis.Pass) (any, error) {
			pass.Reportf(pass.Files[0].Package, "checked")
			return nil, nil
		}}
		wrapped := host.Wrap(root, "salt", func(pass *analysis.Pass, d analysis.Diagnostic) { pass.Report(d) })
		graph, err := checker.Analyze([]*analysis.Analyzer{wrapped}, pkgs, &checker.Options{SanityCheck: true})
		if err != nil {
			t.Fatal(err)
		}
		if got := graph.Roots[0].Diagnostics; len(got) != 1 || got[0].Message != want {
			t.Errorf("got %v, want %q", got, want)
		}
	}
}

func TestSalts(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"go.mod": "module m\n"})
	for _, change := range []struct {
		file, text      string
		facts, findings bool
	}{
		{"main.go", "package main", false, false},
		{"contracts/m.manifest.json", "{}", false, true},
		{".opvet.yml", "manifests: [{package: ., file: api.json}]", true, true},
		{"api.json", "{}", false, true},
		{".opvet.yml", "broken: 1", true, true},
		{".opvet.yml", "broken2: 1", true, true},
	} {
		facts, findings := host.FactSalt(dir), host.FindingSalt(dir)
		writeFiles(t, dir, map[string]string{change.file: change.text})
		if (host.FactSalt(dir) != facts) != change.facts || (host.FindingSalt(dir) != findings) != change.findings {
			t.Errorf("the salts did not change as they should: %+v", change)
		}
	}
}
