package difftest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/difftest/harness"
	"github.com/opvet/opvet/internal/driver"
	"github.com/opvet/opvet/internal/driver/golist"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/output/inventory"
)

// newCorpus returns a module with the rules' own cases and a batch of generated programs.
func newCorpus(t *testing.T) string {
	t.Helper()
	root, err := filepath.Abs("../..")
	dir := t.TempDir()
	if err != nil || os.CopyFS(dir, os.DirFS("../../testdata")) != nil {
		t.Fatal("cannot copy testdata", err)
	}
	harness.Go(t, dir, nil, "mod", "edit", "-replace=github.com/opvet/opvet="+root)
	names, versions := []string{"cobra", "flag", "gosdk", "kong", "mcpgo", "pflag", "urfave2", "urfave3"}, versionsIn(t, dir)
	var batch []*program
	for i := range *count {
		id := *seed + uint64(i)
		p := &program{Rand: rand.New(rand.NewPCG(id, 0)), id: id, library: names[id%uint64(len(names))], versions: versions}
		p.build = libraries[p.library].generate(p)
		batch = append(batch, p)
	}
	writeBatch(t, dir, batch)
	if err := os.RemoveAll(filepath.Join(dir, "together")); err != nil {
		t.Fatal(err)
	}
	return dir
}

// A verdict is what opvet makes of one program of the corpus.
type verdict struct {
	findings []finding.Finding // but for OP902
	items    []string          // its tools, commands and flags
	gaps     int               // the unresolved items and the findings of OP902
}

// judgeCorpus returns the verdicts by folder. It uses no cache, whose keys do not cover the limits.
func judgeCorpus(t *testing.T, dir string) map[string]*verdict {
	t.Helper()
	w, err := driver.Open(t.Context(), golist.Query{Dir: dir, Env: []string{"GOWORK=off"}}, "")
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	report, err := driver.Run(t.Context(), w, driver.Options{})
	if err != nil {
		t.Fatal(err)
	}
	verdicts := map[string]*verdict{}
	at := func(file string) *verdict {
		parts := strings.Split(filepath.ToSlash(strings.TrimPrefix(filepath.Dir(file), dir)), "/")
		folder := strings.Join(parts[1:min(3, len(parts))], "/")
		if verdicts[folder] == nil {
			verdicts[folder] = new(verdict)
		}
		return verdicts[folder]
	}
	for _, p := range report.Packages {
		at(filepath.Join(p.Dir, "any.go"))
	}
	for _, f := range report.Findings {
		if v := at(f.File); f.Code == "OP902" {
			v.gaps++
		} else {
			v.findings = append(v.findings, f)
		}
	}
	item := func(file, name string, unresolved []inventory.Unresolved) {
		v := at(file)
		v.items, v.gaps = append(v.items, name), v.gaps+len(unresolved)
	}
	for _, u := range report.Surface.Unresolved {
		at(u.File).gaps++
	}
	for _, o := range report.Surface.Operations {
		item(o.File, "tool "+o.Name, o.Unresolved)
	}
	for _, root := range report.Surface.Commands {
		for c := range root.Tree() {
			item(root.File, "command "+c.Name, c.Unresolved)
			for _, f := range c.Flags {
				item(root.File, "flag "+f.Name, nil)
			}
		}
	}
	return verdicts
}

func mentions(f finding.Finding, at finding.Position) bool {
	return slices.ContainsFunc(f.Related, func(r finding.Related) bool { return r.Position == at })
}

// lacking returns the findings of a that b does not have.
func lacking(a, b *verdict) (lacked []string) {
	for _, f := range a.findings {
		// With less known, a fault may be reported at another of its places.
		same := func(g finding.Finding) bool {
			return g.Code == f.Code && (g.File == f.File && g.Subject == f.Subject || mentions(f, g.Position) || mentions(g, f.Position))
		}
		if !slices.ContainsFunc(b.findings, same) {
			lacked = append(lacked, fmt.Sprintf("%s:%d: %s %s", filepath.Base(f.File), f.Line, f.Code, f.Message))
		}
	}
	return lacked
}

// TestFollowingLess moves each limit down to its least value and far up. Following less must add no
// finding, and a program that loses a finding or a part of its surface must show a gap.
func TestFollowingLess(t *testing.T) {
	dir := newCorpus(t)
	usual := judgeCorpus(t, dir)
	compare := func(t *testing.T, less, more map[string]*verdict) {
		for _, folder := range slices.Sorted(maps.Keys(more)) {
			less, more := less[folder], more[folder]
			if less == nil { // a dependency's folder
				continue
			}
			for _, added := range lacking(less, more) {
				t.Errorf("%s gains %s", folder, added)
			}
			lost := lacking(more, less)
			for _, item := range more.items {
				if !slices.Contains(less.items, item) {
					lost = append(lost, item)
				}
			}
			if len(lost) > 0 && less.gaps == 0 {
				t.Errorf("%s silently loses %s", folder, lost[0])
			}
		}
	}
	with := func(t *testing.T, values map[*limit.Limit]int) map[string]*verdict {
		for l, value := range values {
			defer func(old int) { l.Value = old }(l.Value)
			l.Value = value
		}
		return judgeCorpus(t, dir)
	}
	// Below these, no message fits in a string, and no atom can be added to a condition.
	least := map[*limit.Limit]int{limit.Size: 16, limit.ConditionWork: 4}
	most, between := map[*limit.Limit]int{}, map[*limit.Limit]int{}
	for _, l := range limit.All {
		most[l] = l.Value * 4
		t.Run(l.Name+" at its least", func(t *testing.T) { compare(t, with(t, map[*limit.Limit]int{l: max(1, least[l])}), usual) })
	}
	t.Run("all at their most", func(t *testing.T) { compare(t, usual, with(t, most)) })
	// These run out in the middle of most programs, and not at their first step.
	between[limit.RootSteps], between[limit.HelperSteps], between[limit.Depth] = 150, 20, 6
	for l, value := range between {
		t.Run(l.Name+" midway", func(t *testing.T) { compare(t, with(t, map[*limit.Limit]int{l: value}), usual) })
	}
}
