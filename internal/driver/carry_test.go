package driver

import (
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

// TestRandomMoves puts comments and blank lines anywhere, also inside functions and below directives,
// and demands the outcome of a run without the cache. Most of these runs carry the last report over.
func TestRandomMoves(t *testing.T) {
	random := rand.New(rand.NewPCG(*editSeed, 1))
	p, cacheDir := newProgram(t), t.TempDir()
	var checked atomic.Bool
	p.opts.Progress = func(int, int) { checked.Store(true) }
	carried, files := 0, map[string]string{}
	for step := range *editSteps {
		if step%10 == 0 {
			for broken := true; broken; p.Edit(random) {
				p.write()
				files, broken = p.Files(), p.run(cacheDir).Error != "<nil>"
			}
		}
		name := []string{"base/base.go", "util/util.go", "build/build.go", "serve/serve.go", "root/root.go"}[random.IntN(5)]
		lines := strings.SplitAfter(files[name], "\n")
		body := 1 + slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "func ") })
		lines = slices.Insert(lines, body+random.IntN(len(lines)-body), []string{"\n", "// A comment.\n", "/*\n\n*/\n"}[random.IntN(3)])
		files[name] = strings.Join(lines, "")
		p.Put(filepath.Join(p.dir, name), files[name])

		want := p.run("")
		checked.Store(false)
		if got := p.run(cacheDir); !reflect.DeepEqual(got, want) {
			t.Fatalf("step %d, choices %v:\n%s\n%s", step, p.Chosen, files[name], udiff.Unified("no cache", "cache", want.String(), got.String()))
		}
		if !checked.Load() {
			carried++
		}
	}
	if carried < *editSteps/4 {
		t.Errorf("only %d reports were carried over", carried)
	}
}
