package gate

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/difftest/harness"
	"github.com/opvet/opvet/internal/finding"
)

var trees = flag.Int("trees", 15, "how many trees to try command lines on, for each library")

// TestLines demands that OP503 reports a command line of a script exactly when the program refuses it.
func TestLines(t *testing.T) {
	writers := maps.Clone(libraries)
	maps.Copy(writers, otherLibraries)
	for _, library := range slices.Sorted(maps.Keys(writers)) {
		t.Run(library, func(t *testing.T) {
			t.Parallel()
			dir := newModule(t, library)
			size, count, perTree := batchSize, *trees, linesPerTree
			if standalone(library) { // a program has one such set
				size, count, perTree = 1, (*trees+14)/15, 15*linesPerTree
			}
			var all, refused, wrong int
			for first := 0; first < count; first += size {
				var sources []string
				var lines [][]string
				for i := range min(size, count-first) {
					g := &generator{Rand: rand.New(rand.NewPCG(uint64(first+i), 1)), library: library, letters: "abcdefgijklmnopqrstuwxyz"}
					root := g.command(map[bool]int{false: 1 + g.IntN(2)}[standalone(library)])
					root.name, root.aliases = fmt.Sprint("t", i), nil
					if c := pick(g, root.all()...); c.exclusive == nil && g.oneIn(2) {
						c.jointly = c.lastFlags()
					}
					sources = append(sources, writers[library](root))
					for range perTree {
						lines = append(lines, append([]string{root.name}, g.spoil(root, g.line(root))...))
					}
				}
				outcomes, messages := outcomesOf(t, dir, library, sources, lines), lint(t, dir, library, lines)
				for i, line := range lines {
					if all++; outcomes[i] == "" {
						refused++
					}
					if (outcomes[i] == "") != (messages[i+1] != "") {
						if wrong++; wrong <= 5 {
							t.Errorf("%s, seed %d: %q does %q, and opvet says %q", library, first+i/perTree, line, outcomes[i], messages[i+1])
						}
					}
				}
			}
			t.Logf("%d lines, %d refused, %d judged otherwise", all, refused, wrong)
			if refused*10 < all || refused*10 > 9*all {
				t.Error("want at least a tenth of the lines to be refused, and a tenth to run")
			}
		})
	}
}

// spoil returns a line as it is, or with one of the slips that documents have. Not every slip makes a line fail.
func (g *generator) spoil(root *command, line []string) []string {
	commands := slices.IndexFunc(append(slices.Clip(line), "-"), func(word string) bool { return word[0] == '-' || slices.Contains(words, word) })
	o, other := pick(g, pick(g, root.all()...).flags...), pick(g, pick(g, root.all()...).flags...)
	value := map[string]string{"Int": "7", "Bool": "true", "String": "red"}[o.kind]
	insert := func(more ...string) []string { return slices.Insert(line, commands, more...) }
	switch g.IntN(16) {
	case 0:
		return insert("--unheard-of")
	case 1: // it may be another command's
		return insert("--" + o.name + "=" + value)
	case 2:
		return append(line, "--"+o.name)
	case 3:
		return insert("--" + o.name + "=purple")
	case 4:
		return append(line, pick(g, words...))
	case 5:
		if len(line) > commands {
			return line[:len(line)-1]
		}
	case 6:
		if commands > 0 {
			line[g.IntN(commands)] = "missing"
		}
	case 7:
		return slices.Insert(line, g.IntN(commands+1), "--"+o.name+"="+value)
	case 8:
		if o.short != "" && other.short != "" {
			return insert("-" + o.short + other.short)
		}
	case 9:
		if o.short != "" {
			return insert("-" + o.short + value)
		}
	case 10:
		return insert("-" + o.name + "=" + value)
	case 11:
		return append(line, "--", "--unheard-of")
	}
	return line
}

// lint writes the lines as a script, and returns what opvet says of each by its number.
func lint(t *testing.T, dir, library string, lines [][]string) map[int]string {
	t.Helper()
	var script strings.Builder
	for _, line := range lines {
		if standalone(library) {
			line = line[1:]
		}
		fmt.Fprintln(&script, "go run .", strings.Join(line, " "))
	}
	harness.Write(t, filepath.Join(dir, "lines.sh"), script.String())
	var findings []finding.Finding
	harness.Decode(t, harness.Lint(t, dir, "--json"), &findings)
	messages := map[int]string{}
	for _, f := range findings {
		if f.Code == "OP503" {
			messages[f.Line] = f.Message
		}
	}
	return messages
}
