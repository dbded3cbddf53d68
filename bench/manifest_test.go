//go:build unix

package bench

import (
	"bufio"
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/json/jsonv"
)

var document = flag.String("openrpc", "", "the absolute `file` of an OpenRPC document to measure on, in place of a generated one")

// BenchmarkManifest times whole processes, on a document and on 100 copies of its methods and schemas.
// check is measured against Python's json.load plus a sorted json.dumps, and the others against verify.
func BenchmarkManifest(b *testing.B) {
	opvet := build(b, "../cmd/opvet")
	interpreter, err := exec.Command("python3", "-c", "import sys; print(sys.executable)").Output() // not a version manager's slow shim
	if err != nil {
		b.Skip("python3:", err)
	}
	root := baseDocument(b)
	for _, copies := range []int{1, 100} {
		dir := b.TempDir()
		source, file := filepath.Join(dir, "api.json"), filepath.Join(dir, "manifest.json")
		writeCopies(b, source, root, copies)
		manifest := func(args ...string) command { return command{args: append([]string{opvet, "manifest"}, args...)} }
		manifest("write", "--openrpc", source, "--out", file).run(b)
		python := command{args: []string{strings.TrimSpace(string(interpreter)), "-S", "-c", // -S: no installed package slows its start
			"import json, sys; json.dumps(json.load(open(sys.argv[1])), sort_keys=True)", source}}
		verify := manifest("verify", file)
		validate := manifest("validate", file, "c0."+root.At("methods", "0", "name").Str(), "--result")
		validate = command{args: append([]string{"sh", "-c", `echo {} | "$@"`, "sh"}, validate.args...), mayFind: true}

		for _, leg := range []struct {
			name         string
			ours, theirs command
		}{
			{"check", manifest("check", "--openrpc", source, "--out", file), python},
			{"typescript", manifest("typescript", file), verify},
			{"validate", validate, verify},
			{"diff", manifest("diff", file, file), verify},
		} {
			b.Run(fmt.Sprintf("%s/x%d", leg.name, copies), func(b *testing.B) {
				var ours, theirs []cost
				for b.Loop() {
					ours, theirs = append(ours, leg.ours.run(b)), append(theirs, leg.theirs.run(b))
				}
				compare(b, median(ours), median(theirs))
			})
		}
	}
}

// baseDocument returns the document that -openrpc names, or one of 70 methods and 140 schemas.
func baseDocument(b *testing.B) *jsonv.Node {
	var methods, schemas []string
	for i := range 140 {
		schemas = append(schemas, fmt.Sprintf(`"S%d":{"title":"S","description":"A record.","type":"object","required":["id"],"properties":{
			"id":{"title":"Id","type":"string","minLength":1},"state":{"title":"State","type":"string","enum":["new","done"]},
			"note":{"title":"Note","anyOf":[{"type":"string"},{"type":"null"}],"default":null},
			"parts":{"title":"Parts","type":"array","items":{"$ref":"#/components/schemas/S%d"}}}}`, i, i/2))
	}
	for i := range 70 {
		methods = append(methods, fmt.Sprintf(`{"name":"records.m%d","params":[{"name":"id","required":true,"schema":{"type":"string"}},
			{"name":"limit","schema":{"type":"integer","minimum":1}},{"name":"like","schema":{"$ref":"#/components/schemas/S%[1]d"}}],
			"result":{"name":"r","schema":{"$ref":"#/components/schemas/S%d"}}}`, i, 70+i))
	}
	data := fmt.Appendf(nil, `{"methods":[%s],"components":{"errors":{},"schemas":{%s}}}`, strings.Join(methods, ","), strings.Join(schemas, ","))
	var err error
	if *document != "" {
		if data, err = os.ReadFile(*document); err != nil {
			b.Fatal(err)
		}
	}
	root, err := jsonv.Parse(data)
	if err != nil {
		b.Fatal(err)
	}
	return root
}

// writeCopies streams the document, because a child's peak memory counts this process's own.
func writeCopies(b *testing.B, name string, root *jsonv.Node, copies int) {
	f, err := os.Create(name)
	if err != nil {
		b.Fatal(err)
	}
	w := bufio.NewWriter(f)
	repeat := func(rename func(prefix string) *jsonv.Node) {
		for i := range copies {
			prefix := fmt.Sprintf("c%d.", i)
			text := bytes.ReplaceAll(rename(prefix).Compact(), []byte("#/components/schemas/"), []byte("#/components/schemas/"+prefix))
			fmt.Fprintf(w, "%s%s", ","[:min(i, 1)], text[1:len(text)-1])
		}
	}
	fmt.Fprint(w, `{"openrpc":"1.2.6","methods":[`)
	repeat(func(prefix string) *jsonv.Node {
		methods := root.Get("methods").Clone()
		for _, m := range methods.Items {
			m.Set("name", jsonv.NewString(prefix+m.Get("name").Str()))
		}
		return methods
	})
	fmt.Fprint(w, `],"components":{"schemas":{`)
	repeat(func(prefix string) *jsonv.Node {
		schemas := root.At("components", "schemas").Without()
		for i := range schemas.Members {
			schemas.Members[i].Key = prefix + schemas.Members[i].Key
		}
		return schemas
	})
	fmt.Fprintf(w, `},"errors":%s}}`, jsonv.NewObject(root.At("components", "errors").Fields()...).Compact())
	if err := errors.Join(w.Flush(), f.Close()); err != nil {
		b.Fatal(err)
	}
}
