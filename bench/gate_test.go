//go:build unix

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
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
			edit := editor(b, changesOf(b, dir)[1].file)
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

// BenchmarkGrowth reports how many times longer and larger a command is on an input ten times the size,
// for the inputs that once took exponential or quadratic time. It fails past 10 seconds or 1 GB.
func BenchmarkGrowth(b *testing.B) {
	opvet, dir := build(b, "../cmd/opvet"), b.TempDir()
	file := func(name, text string) string {
		must(b, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		return name
	}
	manifest := func(name, schema string) string {
		return file(name, `{"manifest_version":1,"source":{"format":"openrpc","openrpc_version":"1.3.2"},"components":{"errors":{},"schemas":{"S":`+schema+`}},
			"operations":[{"method":"m","namespace":[],"action":"m","errors":[],"params":[],"result":{"schema":{"$ref":"#/components/schemas/S"}}}]}`)
	}
	list := func(n int, format string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = fmt.Sprintf(format, i)
		}
		return strings.Join(items, ",")
	}
	union := func(alternatives int, leaf string) string {
		return `{"oneOf":[{"type":"` + leaf + `"},` + list(alternatives,
			`{"type":"object","required":["op"],"properties":{"op":{"const":%d},"l":{"$ref":"#/components/schemas/S"},"r":{"$ref":"#/components/schemas/S"}}}`) + `]}`
	}
	nested := func(depth int) string {
		return strings.Repeat(`{"op":1,"r":1,"l":`, depth) + "1" + strings.Repeat("}", depth)
	}
	validate := func(schema, payload string, size int) []string {
		name := fmt.Sprint(size, "payload.json")
		return []string{"sh", "-c", `exec "$@" < ` + file(name, payload), "sh", opvet, "manifest", "validate", manifest("union.json", schema), "m", "--result"}
	}
	diff := func(old, cur string, size int) []string {
		return []string{opvet, "manifest", "diff", manifest(fmt.Sprint(size, "old.json"), old), manifest(fmt.Sprint(size, "new.json"), cur)}
	}
	for _, c := range []struct {
		name string
		size int
		args func(size int) []string
	}{
		{"validate/depth", 6, func(n int) []string { return validate(union(5, "integer"), nested(n), n) }},
		{"validate/values", 100, func(n int) []string {
			return validate(`{"items":{"$ref":"#/components/schemas/S"},`+strings.Replace(union(5, "integer")[1:], `"integer"`, `["integer","array"]`, 1), "["+strings.Repeat(nested(20)+",", n)+"1]", n)
		}},
		{"diff/enum", 20_000, func(n int) []string {
			return diff(`{"enum":[`+list(n, `"v%d"`)+`]}`, `{"enum":["new",`+list(n-1, `"v%d"`)+`]}`, n)
		}},
		{"diff/union", 5, func(n int) []string { return diff(union(n, "integer"), union(n, "string"), n) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			small, large := command{dir: dir, args: c.args(c.size), mayFind: true}, command{dir: dir, args: c.args(10 * c.size), mayFind: true}
			var smalls, larges []cost
			for b.Loop() {
				smalls, larges = append(smalls, small.run(b)), append(larges, large.run(b))
			}
			if worst := median(larges); worst.cpu > 10 || worst.megabytes > 1000 {
				b.Errorf("the large input takes %+v", worst)
			}
			contrast(b, "small", median(smalls), "large", median(larges))
		})
	}
}
