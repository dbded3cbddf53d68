package manifest

import (
	"bytes"
	"cmp"
	_ "embed" // for the format's schema
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
	"github.com/opvet/opvet/internal/json/validate"
)

//go:embed manifest.schema.json
var formatSchema []byte

var envelope = sync.OnceValue(func() *validate.Schema {
	s, err := validate.Compile(formatSchema, "")
	if err != nil {
		panic(err) // it is part of the binary
	}
	return s
})

// Document is a manifest that was read and verified.
type Document struct {
	Manifest
	Version int  // its manifest_version
	Fresh   bool // this opvet has just made it, so what it lacks is known to be absent
	Text    *Text
	Links   *schema.Links
}

// Read verifies a manifest's envelope, schemas and references, and returns every fault.
// The document is nil unless all of them are harmless. What it lists as unresolved comes back as
// Unknown where it is absent, and as Open and Maybe where it is not.
func Read(data []byte) (*Document, []Fault) {
	t := ParseText(data)
	d := &Document{Text: t}
	if t.Root != nil && t.readable() {
		d.Version = *cmp.Or(integer(t.Root.Get("manifest_version")), new(Version))
		if d.checkEnvelope(); d.Version > 1 && t.expandEntries() {
			d.checkEnvelope() // of the variants, which were only differences the first time
		}
		d.read()
	}
	faults, usable := t.Faults()
	if !usable {
		return nil, faults
	}
	return d, faults
}

// ReadFresh reads a manifest that this opvet has just made. A fault in one of its schemas does not stop it,
// since the rest can still be compared. What its version cannot record is known to be absent.
func ReadFresh(data []byte) (*Document, error) {
	d := &Document{Text: ParseText(data), Version: Version, Fresh: true}
	if d.Text.Root == nil {
		return nil, errors.New(d.Text.faults[0].Message) // it is past a limit
	}
	d.Text.expandEntries()
	d.read()
	return d, nil
}

// readable refuses, in one fault, a document of another kind or of a later version.
func (t *Text) readable() bool {
	version := t.Root.Get("manifest_version")
	if n := integer(version); n != nil && *n > Version {
		t.Report(version, CodeInvalid, "version %s is newer than this opvet reads (%d); upgrade opvet", version, Version)
		return false
	}
	if version == nil && t.Root.Get("openrpc") != nil {
		t.Report(t.Root, CodeInvalid, "this is an OpenRPC document, not a manifest; pass it as --openrpc")
		return false
	}
	return true
}

// opening matches how every manifest begins, even one that is cut short or has a merge conflict.
var opening = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\x{FEFF}?(<{7}.*\s)?\s*\{\s*"(cli":\s*\{\s*"commands|components":\s*\{\s*"errors)"`)
})

// Foreign returns why a file must not be overwritten with a manifest, or nil. Only an empty file may be,
// or a manifest that this opvet could have written, even if a merge has broken it since.
func Foreign(data []byte) []Fault {
	t := ParseText(data)
	format := t.Root.At("source", "format").Str()
	ours := t.Root.Get("manifest_version").Is(jsonv.Number) && slices.Contains([]string{FormatGo, FormatOpenRPC, FormatTools}, format)
	switch {
	case (ours || t.Root.Get("openrpc") != nil) && !t.readable():
		faults, _ := t.Faults()
		return faults
	case ours, len(bytes.TrimSpace(data)) == 0, t.Root == nil && opening().Match(data):
		return nil
	}
	return []Fault{{Code: CodeInvalid, Line: 1, Column: 1, Message: "this is not a manifest of opvet, so it is not overwritten; name another file, or delete this one"}}
}

func (d *Document) read() {
	root := d.Text.Root
	source := root.Get("source")
	d.Source = Source{Format: source.Get("format").Str(), OpenRPCVersion: source.Get("openrpc_version").Str(),
		GOOS: source.Get("goos").Str(), GOARCH: source.Get("goarch").Str(), Tags: source.Get("tags").Strings()}
	d.Unresolved, d.Unanalysed = markUnresolved(root), root.Get("unanalysed").Strings()
	v := NewVerifier(d.Text, d.Source.Format)
	d.Links = v.Links
	previous := ""
	for _, entry := range root.Get("operations").Elems() {
		method := entry.Get("method")
		if v.Method(method); method.Str() < previous && method.Str() != "" {
			v.ReportHarmless(method, CodeInvalid, "operations must be sorted by method, but %s follows %q", method, previous)
		}
		previous = method.Str()
		for _, form := range forms(entry) {
			d.Operations = append(d.Operations, readOperation(v, form))
			if other := form.Get("method"); other.Is(jsonv.String) && other.Text != previous {
				v.Report(other, CodeInvalid, "a variant must have its entry's method, %q", previous)
			}
		}
	}
	paths := map[string]bool{}
	for _, entry := range root.At("cli", "commands").Elems() {
		if path := entry.Get("path"); path.Is(jsonv.Array) {
			key := string(path.Compact())
			if paths[key] {
				v.Report(path, CodeInvalid, "%s is listed twice", commandName(path.Strings()))
			}
			paths[key] = true
		}
		for _, form := range forms(entry) {
			d.Commands = append(d.Commands, readCommand(v, form))
		}
	}
	for _, entry := range root.Get("prompts").Elems() {
		for _, form := range forms(entry) {
			d.Prompts = append(d.Prompts, readPrompt(form))
		}
	}
	for _, entry := range root.Get("resources").Elems() {
		for _, form := range forms(entry) {
			d.Resources = append(d.Resources, readResource(form))
		}
	}
	v.Components(&d.Manifest)
	for _, s := range v.schemas {
		schema.DropIgnored(s, d.Source.Format == FormatOpenRPC) // OpenRPC's schemas are in draft 7
	}
}

func (d *Document) checkEnvelope() {
	root := d.Text.Root
	for _, f := range envelope().Check(root.Value()) {
		if n := root.At(f.Path...); n != nil {
			d.Text.Report(n, CodeInvalid, "%s", f.Message)
		} else if last := len(f.Path) - 1; last >= 0 {
			d.Text.Report(root.At(f.Path[:last]...), CodeInvalid, "%q %s", f.Path[last], f.Message)
		}
	}
}

// forms returns an entry and its variants.
func forms(entry *jsonv.Node) []*jsonv.Node {
	return append([]*jsonv.Node{entry}, entry.Get("variants").Elems()...)
}

// markUnresolved returns an entry's unresolved pointers, and marks what they point at.
func markUnresolved(entry *jsonv.Node) []string {
	pointers := entry.Get("unresolved").Strings()
	for _, pointer := range pointers {
		tokens := jsonv.Tokens(pointer)
		if len(tokens) == 0 {
			continue
		}
		parent, key := entry.At(tokens[:len(tokens)-1]...), tokens[len(tokens)-1]
		switch n := parent.At(key); {
		case n != nil:
			n.Open = n.Is(jsonv.Array) || n.Is(jsonv.Object)
			if m := parent.Member(key); m != nil && !n.Is(jsonv.Unknown) {
				m.Maybe = true
			}
		case parent.Is(jsonv.Object):
			parent.Set(key, &jsonv.Node{Offset: parent.Offset})
		}
	}
	return pointers
}

func readOperation(v *Verifier, n *jsonv.Node) Operation {
	o := Operation{Unresolved: markUnresolved(n)}
	o.Method, o.Description = n.Get("method").Str(), n.Get("description").Str()
	o.ParamStructure, o.Title, o.Meta = n.Get("param_structure").Str(), n.Get("title"), n.Get("meta")
	o.Annotations, o.Input, o.Result = n.Get("annotations"), n.Get("input"), n.At("result", "schema")
	if segments := strings.Split(o.Method, "."); ValidMethod(o.Method) {
		last := len(segments) - 1
		if action := n.Get("action"); action.Is(jsonv.String) && action.Text != segments[last] {
			v.Report(action, CodeInvalid, "must be %q, the last segment of the method", segments[last])
		}
		if namespace := n.Get("namespace"); namespace.Is(jsonv.Array) && !slices.Equal(namespace.Strings(), segments[:last]) {
			v.Report(namespace, CodeInvalid, "must be %s, the method's segments before the last", jsonv.NewStrings(segments[:last]...))
		}
	}
	for _, p := range n.Get("params").Elems() {
		o.Params = append(o.Params, Param{Name: p.Get("name").Str(), Required: p.Get("required").IsTrue(), Schema: needed(v, p, "schema")})
	}
	v.Params(o.Params, n.Get("params").Elems())
	for _, e := range n.Get("errors").Elems() {
		if e.Get("$ref") == nil {
			needed(v, e, "code")
		}
		o.Errors = append(o.Errors, v.Error(e))
	}
	o.Request = o.request(v.format)
	o.Request.Offset = n.Offset
	v.Schema(o.Request)
	needed(v, n.Get("result"), "schema")
	v.Schema(o.Result)
	v.Result(o.Method, o.Result)
	return o
}

// needed returns a member that may be absent only if it is unresolved, which the envelope cannot say.
func needed(v *Verifier, n *jsonv.Node, key string) *jsonv.Node {
	if value := n.Get(key); value != nil {
		return value
	}
	if n.Is(jsonv.Object) {
		v.Report(n, CodeInvalid, "%q is required", key)
	}
	return &jsonv.Node{}
}

func readPrompt(n *jsonv.Node) Prompt {
	own, ofArguments := splitPointers(markUnresolved(n), MoreArguments)
	p := Prompt{Name: n.Get("name").Str(), Title: n.Get("title").Str(), Description: n.Get("description").Str(), Unresolved: own}
	for i, a := range n.Get("arguments").Elems() {
		p.Arguments = append(p.Arguments, Argument{
			Name: a.Get("name").Str(), Description: a.Get("description").Str(), Required: a.Get("required").IsTrue(), Unresolved: ofArguments[i],
		})
	}
	return p
}

func readResource(n *jsonv.Node) Resource {
	return Resource{
		URI: n.Get("uri").Str(), Template: n.Get("template").IsTrue(), Name: n.Get("name").Str(), Title: n.Get("title").Str(),
		Description: n.Get("description").Str(), MIMEType: n.Get("mime_type").Str(), Unresolved: n.Get("unresolved").Strings(),
	}
}

func integer(n *jsonv.Node) *int {
	if r := n.Rat(); r != nil && r.IsInt() && r.Num().IsInt64() {
		return new(int(r.Num().Int64()))
	}
	return nil
}
