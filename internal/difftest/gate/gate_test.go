// Package gate tests the gate against the libraries themselves. It edits generated programs, runs both
// versions on the same command lines, and demands that the gate fails whenever one of those stops working.
// On the same programs, it demands that a command line in a script is reported exactly when it is refused.
package gate

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/difftest/harness"
	"github.com/opvet/opvet/internal/manifest"
	"github.com/opvet/opvet/internal/manifest/diff"
)

var pairs = flag.Int("pairs", 50, "how many edits to make for each library")

const (
	batchSize    = 200 // trees in one program
	linesPerTree = 60
)

func TestMain(m *testing.M) { harness.Main(m) }

// pair is two versions of a tree, and command lines for the first.
type pair struct {
	old, cur string
	lines    [][]string
	harmless bool // the edit is meant to be
}

func newPair(library string, seed, place int) pair {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), library: library, letters: "abcdefgijklmnopqrstuwxyz"}
	root := g.command(1 + g.IntN(2))
	root.name, root.aliases = fmt.Sprint("t", place), nil
	p := pair{old: libraries[library](root), harmless: seed%2 == 0}
	for range linesPerTree {
		p.lines = append(p.lines, append([]string{root.name}, g.line(root)...))
	}
	for p.cur = p.old; p.cur == p.old; p.cur = libraries[library](root) {
		c := pick(g, root.all()...)
		if len(c.flags) > 1 {
			pick(g, map[bool][]edit{true: harmlessEdits, false: riskyEdits}[p.harmless]...)(g, c, pick(g, c.flags...))
		}
		root.name, root.aliases = fmt.Sprint("t", place), nil // its name says which pair a change is in
	}
	return p
}

func TestEdits(t *testing.T) {
	var all struct{ pairs, unsure, harmless, refused int }
	for _, library := range slices.Sorted(maps.Keys(libraries)) {
		t.Run(library, func(t *testing.T) {
			dir := newModule(t, library)
			var broken, unsure, harmless, refused int
			for first := 0; first < *pairs; first += batchSize {
				var batch []pair
				for i := range min(batchSize, *pairs-first) {
					batch = append(batch, newPair(library, first+i, i))
				}
				old, before := build(t, dir, library, batch, func(p pair) string { return p.old })
				cur, after := build(t, dir, library, batch, func(p pair) string { return p.cur })
				changes := diff.Compare(old, cur)
				for i, p := range batch {
					own := slices.DeleteFunc(slices.Clone(changes), func(c diff.Change) bool {
						return !c.Fails() || c.Subject != fmt.Sprintf(`command "t%d"`, i) && !strings.HasPrefix(c.Subject, fmt.Sprintf(`command "t%d `, i))
					})
					lost := -1
					for j := range p.lines {
						if at := i*linesPerTree + j; before[at] != "" && before[at] != after[at] {
							lost = j
						}
					}
					switch {
					case lost >= 0 && len(own) == 0:
						t.Errorf("seed %d passes the gate, but %q no longer does the same:\n%s\n\n%s", first+i, p.lines[lost], p.old, p.cur)
					case lost >= 0:
						broken++
					case p.harmless && len(own) > 0:
						harmless, refused = harmless+1, refused+1
						t.Logf("seed %d is harmless, but gives %v", first+i, own)
					case p.harmless:
						harmless++
					}
					if len(own) > 0 && own[0].Verdict == diff.CannotTell {
						unsure++
						t.Logf("seed %d cannot be told: %v", first+i, own)
					}
				}
			}
			t.Logf("%d pairs: %d break a command line, %d cannot be told, and %d of %d harmless edits fail", *pairs, broken, unsure, refused, harmless)
			if broken*5 < *pairs {
				t.Error("want a fifth to break a command line")
			}
			all.pairs, all.unsure, all.harmless, all.refused = all.pairs+*pairs, all.unsure+unsure, all.harmless+harmless, all.refused+refused
		})
	}
	if all.unsure*50 > all.pairs || all.refused*50 > all.harmless {
		t.Errorf("want at most 2%% of all pairs that cannot be told, and of harmless edits that fail: %+v", all)
	}
}

// newModule returns a module that has the requirements of the project's testdata, and the runner for a library.
func newModule(t *testing.T, library string) string {
	t.Helper()
	dir := harness.NewModule(t)
	harness.Copy(t, filepath.Join(dir, "runner.go"), "testdata/runner.go")
	harness.Copy(t, filepath.Join(dir, "library.go"), "testdata/"+library+".go")
	harness.Write(t, filepath.Join(dir, "main.go"), "//go:build !runner\n\npackage main\n\nfunc main() { runAll() }\n")
	return dir
}

// build writes one version of a batch. It returns its manifest, and what each command line does: "" if it is refused.
func build(t *testing.T, dir, library string, batch []pair, version func(pair) string) (*manifest.Document, []string) {
	t.Helper()
	var trees []string
	var lines [][]string
	for _, p := range batch {
		trees, lines = append(trees, version(p)), append(lines, p.lines...)
	}
	outcomes := outcomesOf(t, dir, library, trees, lines)

	harness.Opvet(t, dir, "manifest", "write", ".", "--out", "manifest.json")
	data, err := os.ReadFile(filepath.Join(dir, "manifest.json"))
	harness.Must(t, err)
	doc, faults := manifest.Read(data)
	if faults != nil || doc.Unanalysed != nil {
		t.Fatal(faults, doc.Unanalysed)
	}
	return doc, outcomes
}

// outcomesOf writes the program of some trees, and returns what each command line does: "" if it is refused.
func outcomesOf(t *testing.T, dir, library string, trees []string, lines [][]string) []string {
	t.Helper()
	harness.Write(t, filepath.Join(dir, "trees.go"), program(library, trees))
	input, err := json.Marshal(lines)
	harness.Must(t, err)
	var outcomes []string
	harness.Decode(t, harness.Go(t, dir, input, "run", "-tags=runner", "-gcflags=-N -l", "."), &outcomes)
	return outcomes
}
