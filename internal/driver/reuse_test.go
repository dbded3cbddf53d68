package driver

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/opvet/opvet/internal/driver/cache"
)

// TestReuse checks how little an edit costs: which packages are type-checked, and how many entries are written.
func TestReuse(t *testing.T) {
	var mu sync.Mutex
	var lowered []string
	p, cacheDir := newProgram(t), t.TempDir()
	p.opts.Lowering = func(importPath string) {
		mu.Lock()
		defer mu.Unlock()
		lowered = append(lowered, path.Base(importPath))
	}
	p.write()
	if first := p.run(cacheDir); first.Error != "<nil>" || len(first.Report.Surface.Commands) == 0 {
		t.Fatal(first)
	}
	contents := func() int {
		return len(slices.DeleteFunc(filesIn(t, cacheDir), func(name string) bool { return !strings.HasSuffix(name, "-d") }))
	}
	for _, c := range []struct {
		what, file, old, new string
		lowered              string
		written              int // at most, or -1: a unit, a report unless the last is carried over, and one more for each evaluation
	}{
		{what: "a fresh checkout"},
		{"a body that no command reaches", "base/base.go", `s + "!"`, `s + "?"`, "base", 1},
		{"lines that move", "base/base.go", "const Output", "\nconst Output", "base", 1},
		{"lines that move within a function that commands reach", "base/base.go", "func Usage(s string) string {", "func Usage(s string) string {\n// Why.", "base", 1},
		{"lines that move, and that messages name", "util/util.go", "var Defaults", "\n\nvar Defaults", "util", 2 + 2},
		{"a body that one command reaches", "base/base.go", "return 1", "return 2", "base", 2 + 3 + 2}, // and the two that the carried runs left out of date
		{"a body that starts to define a flag", "util/util.go", "(v any) {", `(v any) { v.(*cobra.Command).Flags().Bool("port", false, "")`, "serve util", -1},
		{"a type that shows through an import", "base/base.go", "Level int", "Level string", "base build plugin root serve util", -1},
		{"a signature", "serve/level.go", "Level()", "Level(...int)", "root serve", -1},
	} {
		if c.file == "" {
			p.dir = t.TempDir()
			p.write()
		} else {
			text, err := os.ReadFile(filepath.Join(p.dir, c.file))
			if err != nil || !strings.Contains(string(text), c.old) {
				t.Fatal(c.what, err)
			}
			p.Put(filepath.Join(p.dir, c.file), strings.Replace(string(text), c.old, c.new, 1))
		}
		want := p.run("")
		lowered = nil
		before := contents()
		if got := p.run(cacheDir); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %s\nwant %s", c.what, got, want)
		}
		if slices.Sort(lowered); strings.Join(lowered, " ") != c.lowered {
			t.Errorf("%s: type-checked %q, want %q", c.what, lowered, c.lowered)
		}
		if written := contents() - before; c.written >= 0 && written > c.written {
			t.Errorf("%s: wrote %d entries, want at most %d", c.what, written, c.written)
		}
	}
}

// TestUnusableCache runs with caches that take no writes, and with many runs on one cache at once.
func TestUnusableCache(t *testing.T) {
	p := newProgram(t)
	p.write()
	want := p.run("")
	check := func(what, dir string) {
		if got := p.run(dir); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %s\nwant %s", what, got, want)
		}
	}
	check("a file in place of the folder", filepath.Join(p.dir, "go.mod"))

	// Unlike a mode, a folder in place of each file stops the superuser too.
	dir := t.TempDir()
	check("a new cache", dir)
	for _, name := range filesIn(t, dir) {
		if err := errors.Join(os.Remove(name), os.Mkdir(name, 0o500)); err != nil {
			t.Fatal(err)
		}
	}
	check("entries that can be neither read nor written", dir)
	if err := cache.Clean(dir); err != nil || len(filesIn(t, dir)) > 0 {
		t.Errorf("cleaning: %v, %q", err, filesIn(t, dir))
	}

	var runs sync.WaitGroup
	for range 3 {
		runs.Go(func() {
			if got := p.run(dir); !reflect.DeepEqual(got, want) {
				t.Errorf("concurrent runs: got %s\nwant %s", got, want)
			}
		})
	}
	runs.Wait()
	check("after concurrent runs", dir)
}
