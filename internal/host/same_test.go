//go:build hosts

package host_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

// corpus returns a copy of opvet's cases.
func corpus(t *testing.T) *project {
	p := newProject(t, os.DirFS(filepath.Join(clone, "testdata")))
	p.run("go", "mod", "edit", "-replace=github.com/opvet/opvet="+clone)
	p.run("go", "mod", "download")
	return p
}

func TestSameFindings(t *testing.T) {
	p := corpus(t)
	lint := func(patterns ...string) []string {
		out, _ := p.try(append([]string{p.binary("opvet"), "--format=json"}, patterns...)...)
		shown := p.fromJSON(out)
		if len(shown) < 50 {
			t.Fatalf("the corpus has too few findings to compare:\n%s", out)
		}
		return shown
	}
	lines := func(shown []string) string { return strings.Join(slices.Sorted(slices.Values(shown)), "\n") + "\n" }
	for _, h := range hosts {
		t.Run(h.name, func(t *testing.T) {
			want, normal := lint(), lines
			if h.name == "vet" {
				// go vet lacks the findings that take a whole module, as opvet does when one package is left
				// out. A finding that it shows in another package has other related places.
				p.write("unlisted.go", "package unlisted\n")
				want = lint(strings.Fields(p.run("go", "list", "./..."))[1:]...)
				related := regexp.MustCompile(`(?m) \[\S+:\d+:\d+: .*$`)
				normal = func(shown []string) string { return related.ReplaceAllString(lines(shown), "") }
			}
			findings := h.start(&project{t, p.dir, slices.Clone(p.env)}, "./...")
			for _, cache := range []string{"cold", "warm"} {
				if diff := udiff.Unified("opvet", h.name, normal(want), normal(findings())); diff != "" {
					t.Fatalf("with a %s cache:\n%s", cache, diff)
				}
			}
			t.Logf("%d findings", len(want))
		})
	}
}

func TestBaselineChangesTheVerdict(t *testing.T) {
	const file = ".opvet-baseline.json"
	for _, h := range hosts {
		t.Run(h.name, func(t *testing.T) {
			p := fromArchive(t, "fix")
			findings := h.start(p, ".")
			expect(t, "without a baseline", findings(), "OP306 -Bucket")
			p.run(p.binary("opvet"), "baseline")
			expect(t, "with one", findings(file))
			p.write("another.go", "package main\n\nimport \"flag\"\n\nvar _ = flag.Bool(\"-v\", false, \"\")\n")
			expect(t, "with a new finding", findings("another.go"), "OP305")
		})
	}
}

func TestSettingsChangeTheVerdict(t *testing.T) {
	const twice = `^main.go:14:\d+: OP301 .*\[tracing/tracing.go:\d+:\d+: `
	for _, h := range hosts {
		t.Run(h.name, func(t *testing.T) {
			p := fromArchive(t, "settings")
			findings := h.start(p, ".")
			set := func(text string) []string {
				p.write(".opvet.yml", text)
				return findings(".opvet.yml")
			}
			expect(t, "without settings", findings(), twice)
			expect(t, "with the rule off", set("rules: {OP301: off}\n"))
			expect(t, "with the rule on", set("rules: {OP301: on}\n"), twice)
			expect(t, "as a warning", set("rules: {OP301: warning}\n"), twice)
			expect(t, "with broken settings", set("rulez: {}\nrules: {OP301: off}\n")[:1], `\.opvet\.yml:1: .*rulez`)
		})
	}
}

// The hosts must describe modules well enough to tell the user's code from a dependency's and the standard library.
func TestWhoseCode(t *testing.T) {
	const own = "^names/names.go:.*OP301 -own "
	for _, h := range hosts {
		t.Run(h.name, func(t *testing.T) {
			p := fromArchive(t, "parties")
			expect(t, "with a replaced module", h.start(p, "./...")(), `OP301 -theirs .*\[dep/dep.go:5:`, own)
			p = fromArchive(t, "parties")
			p.run("go", "mod", "vendor")
			expect(t, "with a vendored one", h.start(p, "./...")(), `OP301 -theirs .*\[vendor/example.com/dep/dep.go:5:`, own)
		})
	}
}

func TestManifestChangesTheVerdict(t *testing.T) {
	const file = "contracts/app.manifest.json"
	for _, h := range hosts {
		t.Run(h.name, func(t *testing.T) {
			p := fromArchive(t, "manifest")
			p.run(p.binary("opvet"), "manifest", "write")
			honest := p.read(file)
			findings := h.start(p, ".")
			set := func(text string) []string {
				p.write(file, text)
				return findings(file)
			}
			expect(t, "as written", findings())
			expect(t, "with another flag", set(strings.Replace(honest, "bucket", "basket", 1)), "^main.go:.*OP405")
			expect(t, "cut short", set(honest[:len(honest)/2]), "^main.go:.*OP403")
			expect(t, "restored", set(honest))

			// This manifest has the flag of pro.go, which the host does not load.
			p.write(".opvet.yml", "build: {tags: [pro]}\n")
			p.run(p.binary("opvet"), "manifest", "write")
			expect(t, "for another build", findings(".opvet.yml", file))
		})
	}
}

func TestFixes(t *testing.T) {
	commands := map[string]func(p *project) []string{
		"opvet":     func(p *project) []string { return []string{p.binary("opvet"), "--fix"} },
		"opvet vet": func(p *project) []string { return []string{p.binary("opvet"), "vet", "--fix"} },
		"go fix":    func(p *project) []string { return []string{"go", "fix", "-fixtool=" + p.binary("opvet"), "./..."} },
		"golangci-lint": func(p *project) []string {
			startGolangci(p)
			return []string{p.binary("golangci-lint"), "run", "--fix"}
		},
	}
	for name, command := range commands {
		t.Run(name, func(t *testing.T) {
			p := fromArchive(t, "fix")
			p.run(command(p)...)
			if diff := udiff.Unified("want", "got", p.read("main.go.fixed"), p.read("main.go")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// Hosts edit by offset, so a position that cgo or a //line directive has moved must give no fix.
func TestMovedPositionsSpoilNoFile(t *testing.T) {
	p := fromArchive(t, "moved")
	before := p.read("cgo/main.go") + p.read("line/main.go")
	expect(t, "go vet", startVet(p, "./...")(), `^cgo/main.go:10:\d+: OP306`, `^line/main.go:6:\d+: OP306`)
	p.run("go", "fix", "-fixtool="+p.binary("opvet"), "./...")
	expect(t, "golangci-lint", startGolangci(p, "--fix")(), `^cgo/main.go:10:\d+: OP306`, `^line/main.go:6:\d+: OP306`)
	if after := p.read("cgo/main.go") + p.read("line/main.go"); after != before {
		t.Errorf("the files are now:\n%s", after)
	}
}
