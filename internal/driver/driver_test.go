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

	"github.com/opvet/opvet/internal/driver/cache"
	"github.com/opvet/opvet/internal/driver/golist"
	"github.com/opvet/opvet/internal/settings"
)

// tracer is an engine whose fact and result spell out what it was given: path[files](imports' facts).
var tracer = Stages[string, string, string, string]{
	Wanted: func(_ string, module *analysis.Module, imports []string) bool {
		return module.Version == "" || slices.Contains(imports, "flag")
	},
	Lower: func(src Source, _ []*string) *string {
		if src.Pkg.Name() == "boom" {
			panic("bang")
		}
		var names []string
		for _, file := range src.Files {
			names = append(names, filepath.Base(src.Fset.File(file.Pos()).Name()))
		}
		return new(fmt.Sprint(src.Pkg.Path(), names))
	},
	Shallow: func(string) bool { return false },
	Holds:   func(*string, []*string) bool { return true },
	Link:    func(*string, []*string) *string { return nil },
	Check: func(_ *cache.Store, unit *string, _ []*string, facts func() []*string, _ *settings.Settings) (*string, *string) {
		for _, fact := range facts() {
			*unit += "(" + *fact + ")"
		}
		return unit, unit
	},
	Validate: func(s *settings.Settings) error { return s.Validate(nil) },
}

// TestRun runs the archives of testdata. In the comment of each, "> words" starts a run, and the
// lines after it are what it prints. A word is a pattern, dir=D, tags=T, env=K=V or tests.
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
	w, err := Open(t.Context(), q, cacheDir)
	if err != nil {
		return fmt.Sprintln("failed:", err)
	}
	out, err := Run(t.Context(), w, tracer)
	if err != nil {
		return fmt.Sprintln("failed:", err)
	}
	var lines []string
	for _, result := range out.Results {
		lines = append(lines, *result)
	}
	slices.Sort(lines)
	if out.WholeModule {
		lines = append(lines, "whole")
	}
	if out.WholeModule && out.Elsewhere != nil {
		lines = append(lines, "others")
	}
	if out.Incomplete != nil {
		lines = append(lines, "incomplete: "+out.Incomplete.Error())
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
