package driver

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/opvet/opvet/internal/driver/golist"
	"github.com/opvet/opvet/internal/driver/overlay"
)

// corpus analyses the small programs of opvet's testdata, with their manifests.
func corpus(t *testing.T, q golist.Query) *Report {
	t.Helper()
	if testing.Short() {
		t.Skip("it loads all of testdata")
	}
	var err error
	if q.Dir, err = filepath.Abs("../../testdata"); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("go", "-C", q.Dir, "mod", "download").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	report, err := analyse(t, q, "", Options{Drafts: true})
	if err != nil || len(report.Findings) < 50 {
		t.Fatal("the corpus has too few findings: ", err)
	}
	return report
}

// With JSON v2, the default from Go 1.27 on, json.RawMessage is an alias of another package's type.
func TestSameReportWithAndWithoutJSONv2(t *testing.T) {
	t.Parallel()
	with := answer{Report: corpus(t, golist.Query{Env: []string{"GOEXPERIMENT=jsonv2"}})}
	without := answer{Report: corpus(t, golist.Query{Env: []string{"GOEXPERIMENT=nojsonv2"}})}
	if diff := udiff.Unified("without", "with", without.String(), with.String()); diff != "" {
		t.Error(diff)
	}
}

// A rule whose Subject holds a position would make checked-in baselines go stale.
func TestBaselineOutlastsMovedLines(t *testing.T) {
	t.Parallel()
	before, moved := corpus(t, golist.Query{}), overlay.Files{}
	for _, p := range before.Packages {
		for _, name := range p.Files {
			text, err := os.ReadFile(filepath.Join(p.Dir, name))
			if err != nil {
				t.Fatal(err)
			}
			moved[filepath.Join(p.Dir, name)] = append([]byte("\n\n\n"), text...)
		}
	}
	after := corpus(t, golist.Query{Overlay: moved})
	if after.Findings[0].Line != before.Findings[0].Line+3 {
		t.Fatal("the lines did not move")
	}
	for _, entry := range after.Modules[0].Current {
		if !slices.Contains(before.Modules[0].Current, entry) {
			t.Errorf("this entry has changed: %+v", entry)
		}
	}
}
