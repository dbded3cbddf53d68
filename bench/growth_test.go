//go:build unix

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// BenchmarkGrowth reports how many times longer and larger a command is on an input ten times the size,
// for the inputs that once took exponential or quadratic time. It fails past 10 seconds or 1 GB.
func BenchmarkGrowth(b *testing.B) {
	opvet, dir := build(b, "../cmd/opvet"), generate(b, 1)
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
	lint := func(name string, size int, body string) []string {
		name = fmt.Sprint(name, size)
		must(b, os.MkdirAll(filepath.Join(dir, name), 0o700))
		file(filepath.Join(name, "main.go"), `package main
			import ("fmt"; "github.com/spf13/cobra")
			func main() { root := &cobra.Command{Use: "app"}; `+body+`; fmt.Println(root.Execute()) }`)
		return []string{opvet, "./" + name}
	}
	inRun := func(body string) string { return "root.Run = func(*cobra.Command, []string) { " + body + " }" }
	for _, c := range []struct {
		name string
		size int
		args func(size int) []string
	}{
		{"lint/append", 64, func(n int) []string {
			return lint("append", n, inRun(fmt.Sprintf("buf := []byte{1}; for len(buf) < %d<<20 { buf = append(buf, buf...) }", n)))
		}},
		{"lint/sprintf", 26, func(n int) []string {
			return lint("sprintf", n, inRun(fmt.Sprintf(`s := "x"; for range %d { s = fmt.Sprintf("%%s%%s", s, s) }`, n)))
		}},
		{"lint/literal", 5, func(n int) []string {
			return lint("literal", n, inRun("fmt.Println([]byte{\n"+strings.Repeat(strings.Repeat("0x1f,", 20)+"\n", n*10_000)+"})"))
		}},
		{"lint/tree", 24, func(n int) []string {
			return lint("tree", n, fmt.Sprintf(`var grow func(*cobra.Command, int)
				grow = func(parent *cobra.Command, levels int) {
					for i := 0; levels > 0 && i < 2; i++ {
						child := &cobra.Command{Use: fmt.Sprintf("c%%d", i)}
						parent.AddCommand(child)
						grow(child, levels-1)
					}
				}
				grow(root, %d)`, n))
		}},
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
			const uncached = "OPVET_CACHE=off"
			small, large := command{dir: dir, args: c.args(c.size), env: uncached, mayFind: true}, command{dir: dir, args: c.args(10 * c.size), env: uncached, mayFind: true}
			var smalls, larges []cost
			for b.Loop() {
				smalls, larges = append(smalls, small.run(b)), append(larges, large.run(b))
			}
			for _, worst := range []cost{median(smalls), median(larges)} {
				if worst.cpu > 10 || worst.megabytes > 1000 {
					b.Errorf("an input takes %+v", worst)
				}
			}
			contrast(b, "small", median(smalls), "large", median(larges))
		})
	}
}
