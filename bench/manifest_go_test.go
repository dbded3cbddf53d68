//go:build unix

package bench

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/opvet/opvet/internal/settings"
	"github.com/opvet/opvet/model"
	"github.com/opvet/opvet/passes/manifest"
	"github.com/opvet/opvet/passes/surface"
)

// BenchmarkGoManifest reports what making and checking the manifests of a module's main packages costs,
// as a share of a lint run without its cache. That is less than runs differ by, so the pass is timed by itself.
func BenchmarkGoManifest(b *testing.B) {
	dir := moduleDir(b)
	lint := command{dir: dir, args: []string{build(b, "../cmd/opvet"), "./..."}, env: "OPVET_CACHE=off", mayFind: true}
	lint.run(b)
	whole := median([]cost{lint.run(b), lint.run(b), lint.run(b)})

	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax | packages.NeedModule, Dir: dir}, "./...")
	if err != nil {
		b.Fatal(err)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{surface.Analyzer}, loaded, nil)
	if err != nil {
		b.Fatal(err)
	}
	s := settings.Default(dir)
	var models []*model.Model
	for _, root := range graph.Roots {
		if m, _ := root.Result.(*model.Model); m != nil {
			models = append(models, m)
			file := filepath.Join(b.TempDir(), "manifest.json")
			if result := manifest.Run(m, s, true); result != nil {
				d := result.Draft
				s.Manifests = append(s.Manifests, settings.Manifest{Package: d.Package, File: file})
				if err := os.WriteFile(file, d.Bytes, 0o644); err != nil {
					b.Fatal(err)
				}
			}
		}
	}
	var costs []cost
	for b.Loop() {
		start := time.Now()
		for _, m := range models {
			manifest.Run(m, s, false)
		}
		costs = append(costs, cost{seconds: time.Since(start).Seconds()})
	}
	b.ReportMetric(median(costs).seconds*1000, "pass-ms")
	b.ReportMetric(whole.seconds, "lint-s")
	b.ReportMetric(100*median(costs).seconds/min(whole.seconds, whole.cpu), "percent")
}
