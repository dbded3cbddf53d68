//go:build unix

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/settings"
)

// BenchmarkDocuments times what reading a module's documents adds to a cold run, and an edit to one of them against
// a run after no change. It writes the module's settings and a document, so give it a copy without settings.
// The generated module gets 5,000 pages.
func BenchmarkDocuments(b *testing.B) {
	dir := moduleDir(b)
	if *module == "" {
		writePages(b, dir, 5000)
	}
	opvet := command{dir: dir, args: []string{build(b, "../cmd/opvet"), "./..."}, env: "OPVET_CACHE=off", mayFind: true}
	opvet.run(b)
	write := func(b *testing.B, name, text string) {
		must(b, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}

	b.Run("cold", func(b *testing.B) {
		var without, with []cost
		for b.Loop() {
			write(b, settings.FileName, "rules: {docs-invalid: off, docs-drift: off}\n")
			opvet.env = "OPVET_CACHE=" + b.TempDir()
			without = append(without, opvet.run(b))
			must(b, os.Remove(filepath.Join(dir, settings.FileName)))
			opvet.env = "OPVET_CACHE=" + b.TempDir()
			with = append(with, opvet.run(b))
		}
		contrast(b, "without", median(without), "with", median(with))
	})
	b.Run("edit", func(b *testing.B) {
		opvet.env = "OPVET_CACHE=" + b.TempDir()
		opvet.run(b)
		var unchanged, edited []cost
		for b.Loop() {
			write(b, "edited.md", page(len(edited)))
			edited = append(edited, opvet.run(b))
			unchanged = append(unchanged, opvet.run(b))
		}
		must(b, os.Remove(filepath.Join(dir, "edited.md")))
		contrast(b, "unchanged", median(unchanged), "edited", median(edited))
	})
}

// page returns 2 KB of Markdown. One page in five shows command lines of the generated program.
func page(n int) string {
	const paragraph = "Each `record` has a name and an owner, and [the guide](guide.md) says how **both** are chosen. It is kept until it expires.\n\n"
	text := fmt.Sprintf("# Page %d\n\n%s- one\n- two\n\n```json\n{\"page\": %[1]d}\n```\n\n", n, strings.Repeat(paragraph, 15))
	if n%5 == 0 {
		text += fmt.Sprintf("Run `generated p%d` first.\n\n```sh\ngenerated p%[1]d c1 --format json | jq .\ngenerated p%[1]d c2 --help\n```\n", n%100)
	}
	return text
}

func writePages(b *testing.B, dir string, count int) {
	for n := range count {
		name := filepath.Join(dir, "docs", fmt.Sprint("part", n/50), fmt.Sprint("page", n, ".md"))
		must(b, os.MkdirAll(filepath.Dir(name), 0o700))
		must(b, os.WriteFile(name, []byte(page(n)), 0o600))
	}
}
