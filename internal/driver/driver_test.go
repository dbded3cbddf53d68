package driver

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/txtar"

	"github.com/opvet/opvet/internal/driver/golist"
)

// analyse runs the driver as the command line does.
func analyse(t *testing.T, q golist.Query, cacheDir string, o Options) (*Report, error) {
	w, err := Open(t.Context(), q, cacheDir)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	return Remember(w, func() (*Report, error) { return Run(t.Context(), w, o) })
}

// TestRun runs the archives of testdata. In the comment of each, "> words" starts a run, and the
// lines after it are the analysed packages with their files, the findings, and "whole" if those that
// take a whole module were looked for. A word is a pattern, dir=D, tags=T, env=K=V or tests.
// Each is run without a cache, and then twice with one.
func TestRun(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			files, err := txtar.FS(archive)
			root, shared := t.TempDir(), t.TempDir()
			if err != nil || os.CopyFS(root, files) != nil {
				t.Fatal("cannot unpack", err)
			}
			addSums(t, root, archive)
			for _, run := range strings.Split("\n"+string(archive.Comment), "\n>")[1:] {
				words, want, _ := strings.Cut(run, "\n")
				for _, cacheDir := range []string{"", shared, shared} {
					got := strings.ReplaceAll(trace(t, root, words, cacheDir), root, "$ROOT")
					if !matches(got, want) {
						t.Errorf(">%s\nwith the cache %q, got:\n%s\nwant:\n%s", words, cacheDir, got, want)
					}
				}
			}
		})
	}
}

// addSums gives each module of an archive opvet's own go.sum, so that it can require what opvet does.
func addSums(t *testing.T, root string, archive *txtar.Archive) {
	sums, err := os.ReadFile("../../go.sum")
	for _, file := range archive.Files {
		if err == nil && filepath.Base(file.Name) == "go.mod" {
			err = os.WriteFile(filepath.Join(root, filepath.Dir(file.Name), "go.sum"), sums, 0o600)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
}

func trace(t *testing.T, root, words, cacheDir string) string {
	q := golist.Query{Dir: root, Env: []string{"GOPROXY=off", "GOFLAGS=", "GOWORK="}}
	for word := range strings.FieldsSeq(words) {
		switch key, value, _ := strings.Cut(word, "="); key {
		case "dir":
			q.Dir = filepath.Join(root, value)
		case "tags":
			q.Tags = append(q.Tags, value)
		case "env":
			q.Env = append(q.Env, value)
		case "tests":
			q.Tests = true
		default:
			q.Patterns = append(q.Patterns, word)
		}
	}
	report, err := analyse(t, q, cacheDir, Options{Lowering: func(path string) {
		if path == "m/boom" {
			panic("bang")
		}
	}})
	if report == nil {
		return fmt.Sprintln("failed:", err)
	}
	var lines []string
	for _, p := range report.Packages {
		lines = append(lines, fmt.Sprint(p.Path, p.Files))
	}
	slices.Sort(lines)
	for _, f := range report.Findings {
		lines = append(lines, fmt.Sprintf("%s:%d %s", strings.TrimPrefix(filepath.ToSlash(f.File), filepath.ToSlash(root)+"/"), f.Line, f.Code))
	}
	if report.WholeModule {
		lines = append(lines, "whole")
	}
	if err != nil {
		lines = append(lines, "incomplete: "+err.Error())
	}
	return strings.Join(lines, "\n")
}

// matches compares texts in which "…" stands for anything.
func matches(got, want string) bool {
	parts := strings.Split(strings.TrimSpace(want), "…")
	rest, ok := strings.CutPrefix(strings.TrimSpace(got), parts[0])
	for _, part := range parts[1:] {
		if part == "" {
			return ok
		}
		var found bool
		_, rest, found = strings.Cut(rest, part)
		ok = ok && found
	}
	return ok && rest == ""
}

func TestOutdated(t *testing.T) {
	std := &golist.Package{Standard: true}
	module := &golist.Package{Module: &analysis.Module{Path: "m", GoVersion: "1.26.0"}}
	if err := outdated("go1.26.8 X:a", "go1.27.3", std); err == nil || !strings.Contains(err.Error(), "GOTOOLCHAIN=go1.27.3 go install") {
		t.Errorf("a newer standard library: got %v", err)
	}
	if err := outdated("go1.25.0", "go1.27.3", module); err == nil || !strings.Contains(err.Error(), "module m") {
		t.Errorf("a newer module: got %v", err)
	}
	if outdated("go1.26.1", "go1.26.8", std) != nil || outdated("go1.26.8", "go1.27.3", module) != nil {
		t.Error("the binary is blamed for errors in a language that it knows")
	}
}
