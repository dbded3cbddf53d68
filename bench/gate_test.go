//go:build unix

package bench

import (
	"os"
	"testing"
)

// BenchmarkDiff reports how many times longer opvet diff of neighbouring commits takes than a lint after
// the same edit. Each has a warm cache of its own, so that neither gains from the other's work.
func BenchmarkDiff(b *testing.B) {
	opvet, dir := build(b, "../cmd/opvet"), b.TempDir()
	git := func(args ...string) {
		command{dir: dir, args: append([]string{"git", "-c", "user.name=bench", "-c", "user.email=bench@example.com"}, args...)}.run(b)
	}
	if *module == "" {
		must(b, os.CopyFS(dir, os.DirFS(generate(b, 100))))
		git("init", "-q")
		git("add", ".")
		git("commit", "-q", "-m", "start")
	} else {
		git("clone", "-q", *module, ".")
	}
	git("commit", "-q", "--allow-empty", "-m", "nothing")
	for _, leg := range []struct {
		name string
		args []string
	}{{"tree", []string{"HEAD~1"}}, {"commits", []string{"HEAD~1", "HEAD"}}} {
		b.Run(leg.name, func(b *testing.B) {
			lint := command{dir: dir, args: []string{opvet, "./..."}, env: "OPVET_CACHE=" + b.TempDir(), mayFind: true}
			diff := command{dir: dir, args: append([]string{opvet, "diff"}, leg.args...), env: "OPVET_CACHE=" + b.TempDir()}
			git("commit", "-q", "-a", "--allow-empty", "-m", "restore")
			lint.run(b)
			diff.run(b)
			edit := editor(b, changesOf(b, dir)[2])
			var lints, diffs []cost
			for b.Loop() {
				// Two commits, so that the cache of diff has seen neither side.
				for range 2 {
					edit()
					git("commit", "-q", "-a", "-m", "edit")
					lints = append(lints, lint.run(b))
				}
				diffs = append(diffs, diff.run(b))
			}
			contrast(b, "lint", median(lints), "diff", median(diffs))
		})
	}
}
