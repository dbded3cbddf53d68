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
	constructor = flag.String("constructor", "", "the `file:function` of the module to edit as the leaf, such as cmd/list.go:newList")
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
			edit := editor(b, c)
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
			return editor(b, changes[i][c])
		})
	}
}

// A change is an edit of one file, or of none. It adds a line to the named function, or else to the first.
type change struct {
	name, file, function string
	line                 string // a format for a number
}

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
			if p.size += info.Size(); info.Size() > most && bodyOf(b, name, "") > 0 {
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
	leaf, function := leaves[len(leaves)/2].largest, ""
	if file, name, given := strings.Cut(*constructor, ":"); given {
		leaf, function = filepath.Join(dir, file), name
	}
	const comment, statement = "// %d\n", "println(int64(%d));"
	return []change{{name: "unchanged"}, {"comment", leaf, function, comment}, {"leaf", leaf, function, statement}, {"wide", wide.largest, "", statement}}
}

// bodyOf returns the offset just inside the body of a file's function, or of its first if function is empty, or 0.
func bodyOf(b *testing.B, name, function string) int {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, name, nil, parser.SkipObjectResolution)
	must(b, err)
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil && (function == "" || fn.Name.Name == function) {
			return fset.Position(fn.Body.Lbrace).Offset + 1
		}
	}
	return 0
}

// editor returns a function that adds a line that no cache has seen. That also moves all the code below it.
func editor(b *testing.B, c change) func() {
	name := c.file
	if name == "" {
		return func() {}
	}
	b.Log("editing", name)
	original, err := os.ReadFile(name)
	must(b, err)
	b.Cleanup(func() { must(b, os.WriteFile(name, original, 0o600)) })
	at, text := bodyOf(b, name, c.function), original
	if at == 0 {
		b.Fatalf("%s has no function %s", name, c.function)
	}
	return func() {
		text = slices.Concat(text[:at], fmt.Appendf(nil, "\n\t"+c.line, time.Now().UnixNano()), text[at:])
		must(b, os.WriteFile(name, text, 0o600))
	}
}
