//go:build unix

package bench

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	staticcheck = flag.String("staticcheck", "staticcheck", "the staticcheck `binary`")
	keep        = flag.String("keep", "", "write generated modules to this absolute `folder`, and leave them there")
)

// BenchmarkWarm times opvet, go vet and staticcheck on ./..., each with a warm cache, and reports
// how many times longer the faster peer takes. It edits the module's files, and then restores them.
func BenchmarkWarm(b *testing.B) {
	dir := moduleDir(b)
	opvet := command{dir: dir, args: []string{build(b, "../cmd/opvet"), "./..."}, env: "OPVET_CACHE=" + b.TempDir(), mayFind: true}
	tools := []command{
		opvet,
		{dir: dir, args: []string{"go", "vet", "./..."}, mayFind: true},
		{dir: dir, args: []string{*staticcheck, "./..."}, mayFind: true},
	}
	for _, tool := range tools {
		tool.run(b)
	}
	for _, c := range changesOf(b, dir) {
		b.Run(c.name, func(b *testing.B) {
			edit := editor(b, c.file)
			costs := make([][]cost, len(tools))
			for b.Loop() { // by turns, so that a busy machine slows all alike
				edit()
				for i, tool := range tools {
					costs[i] = append(costs[i], tool.run(b))
				}
			}
			ours, vet, static := median(costs[0]), median(costs[1]), median(costs[2])
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours.seconds, "opvet-s")
			b.ReportMetric(vet.seconds, "vet-s")
			b.ReportMetric(static.seconds, "staticcheck-s")
			b.ReportMetric(min(vet.seconds, static.seconds)/ours.seconds, "x-time")
			b.ReportMetric(min(vet.cpu, static.cpu)/ours.cpu, "x-cpu")
		})
	}
}

// BenchmarkScale reports how many times longer and larger opvet is on a generated module of 1,000
// packages, 10,000 commands and 10,000 tools than on a tenth of that.
func BenchmarkScale(b *testing.B) {
	binary := build(b, "../cmd/opvet")
	sizes := []int{100, 1000}
	var dirs []string
	var changes [][]change
	for i, size := range sizes {
		dirs = append(dirs, generate(b, size))
		changes = append(changes, changesOf(b, dirs[i]))
	}
	caches := []string{b.TempDir(), b.TempDir()}
	opvet := func(i int) command {
		return command{dir: dirs[i], args: []string{binary, "./..."}, env: "OPVET_CACHE=" + caches[i]}
	}
	measure := func(name string, prepare func(b *testing.B, i int) func()) {
		b.Run(name, func(b *testing.B) {
			before := []func(){prepare(b, 0), prepare(b, 1)}
			var costs [2][]cost
			for b.Loop() {
				for i := range sizes {
					before[i]()
					costs[i] = append(costs[i], opvet(i).run(b))
				}
			}
			contrast(b, "small", median(costs[0]), "large", median(costs[1]))
		})
	}
	measure("cold", func(b *testing.B, i int) func() {
		return func() { must(b, os.RemoveAll(caches[i])) }
	})
	for c := range changes[0] {
		measure(changes[0][c].name, func(b *testing.B, i int) func() {
			opvet(i).run(b)
			return editor(b, changes[i][c].file)
		})
	}
}

// A change is an edit of one file, or of none.
type change struct{ name, file string }

// changesOf picks the files to edit. The leaf is, of the packages that exactly one other imports, the
// one of median size; the widely imported one has the most importers. In each it takes the largest file.
func changesOf(b *testing.B, dir string) []change {
	type pkg struct {
		ImportPath, Dir  string
		GoFiles, Imports []string
		largest          string
		size             int64
	}
	list := exec.Command("go", "list", "-json=ImportPath,Dir,GoFiles,Imports", "./...")
	list.Dir = dir
	out, err := list.Output()
	must(b, err)
	var all []pkg
	importers := map[string]int{}
	for decoder := json.NewDecoder(strings.NewReader(string(out))); decoder.More(); {
		var p pkg
		must(b, decoder.Decode(&p))
		for _, path := range p.Imports {
			importers[path]++
		}
		var most int64
		for _, name := range p.GoFiles {
			name = filepath.Join(p.Dir, name)
			info, err := os.Stat(name)
			must(b, err)
			if p.size += info.Size(); info.Size() > most && firstBody(b, name) > 0 {
				p.largest, most = name, info.Size()
			}
		}
		if p.largest != "" {
			all = append(all, p)
		}
	}
	slices.SortStableFunc(all, func(p, q pkg) int { return cmp.Compare(p.size, q.size) })
	leaves := slices.DeleteFunc(slices.Clone(all), func(p pkg) bool { return importers[p.ImportPath] != 1 })
	if len(leaves) == 0 {
		b.Fatal("the module has no package that exactly one other imports")
	}
	wide := slices.MaxFunc(all, func(p, q pkg) int { return importers[p.ImportPath] - importers[q.ImportPath] })
	return []change{{"unchanged", ""}, {"leaf", leaves[len(leaves)/2].largest}, {"wide", wide.largest}}
}

// firstBody returns the offset just inside the body of a file's first function, or 0.
func firstBody(b *testing.B, name string) int {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, name, nil, parser.SkipObjectResolution)
	must(b, err)
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
			return fset.Position(fn.Body.Lbrace).Offset + 1
		}
	}
	return 0
}

// editor returns a function that adds to the file's first function a line that no cache has seen.
// That also moves all the code below it.
func editor(b *testing.B, name string) func() {
	if name == "" {
		return func() {}
	}
	b.Log("editing", name)
	original, err := os.ReadFile(name)
	must(b, err)
	b.Cleanup(func() { must(b, os.WriteFile(name, original, 0o600)) })
	at, text := firstBody(b, name), original
	return func() {
		text = slices.Concat(text[:at], fmt.Appendf(nil, "\n\tprintln(int64(%d));", time.Now().UnixNano()), text[at:])
		must(b, os.WriteFile(name, text, 0o600))
	}
}
