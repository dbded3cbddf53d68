//go:build hosts

package host_test

import (
	"flag"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/opvet/opvet/internal/driver/edittest"
)

var (
	editSeed  = flag.Uint64("edits.seed", 1, "the seed of TestRandomEdits")
	editSteps = flag.Int("edits.steps", 25, "how many rounds of edits TestRandomEdits makes")
)

// TestRandomEdits demands that gopls and golangci-lint, with their caches, show what opvet shows without
// one after every round of edits. In gopls, the edits to some files are never saved.
func TestRandomEdits(t *testing.T) {
	open := []string{"base/base.go", "util/util.go", "build/build.go", "serve/serve.go", "root/root.go"}
	random := rand.New(rand.NewPCG(*editSeed, 2))
	program := edittest.New(t, filepath.Join(clone, "go.sum"))
	saved, edited := newProject(t, fstest.MapFS{}), newProject(t, fstest.MapFS{})
	program.Write(saved.dir)
	program.Write(edited.dir)
	golangci, e := startGolangci(saved, "./..."), edited.edit()
	for _, name := range open {
		e.Open(edited.path(name))
	}
	distinct := map[string]bool{}
	for step := range *editSteps {
		reference := project{t, saved.dir, []string{"OPVET_CACHE=off"}}
		out, status := reference.try(saved.binary("opvet"), "--format=json")
		if status == 2 { // the hosts have errors of their own to show, but what they cache now must do no harm later
			saved.try(saved.binary("golangci-lint"), "run")
		} else {
			want := slices.Sorted(slices.Values(saved.fromJSON(out)))
			distinct[strings.Join(want, "\n")] = true
			for host, got := range map[string][]string{"golangci-lint": golangci(), "gopls": edited.published(e)} {
				if slices.Sort(got); !slices.Equal(got, want) {
					t.Fatalf("step %d, choices %v: %s shows\n%s\nwant\n%s", step, program.Chosen, host, strings.Join(got, "\n"), strings.Join(want, "\n"))
				}
			}
		}

		before := program.Files()
		program.Edit(random)
		program.Write(saved.dir)
		for name, text := range program.Files() {
			switch {
			case text == before[name]:
			case slices.Contains(open, name):
				e.Edit(edited.path(name), text)
			default:
				edited.write(name, text)
				if text == "" {
					program.Put(edited.path(name), "")
				}
				e.ChangedOnDisk(edited.path(name))
			}
		}
	}
	if len(distinct) < *editSteps/4 {
		t.Errorf("the edits led to only %d different sets of findings", len(distinct))
	}
}
