// Package toolslist makes a manifest of a saved answer to MCP's tools/list, which a server in any language can give.
package toolslist

import (
	"cmp"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
	"github.com/opvet/opvet/internal/manifest"
)

// The codes of the rules for a tool's schemas. A manifest can hold a schema that breaks only these.
const (
	codeInvalid     = "OP207"
	codePortability = "OP208"
)

// Normalize returns the manifest of the pages of a list, in their order, and the faults of each page.
// A page is a JSON-RPC response, its result, or the bare array of tools. The manifest is nil unless all faults are harmless.
func Normalize(pages ...[]byte) (*manifest.Manifest, [][]manifest.Fault) {
	m := &manifest.Manifest{Source: manifest.Source{Format: manifest.FormatTools}}
	faults, usable := make([][]manifest.Fault, len(pages)), true
	earlier := map[string]bool{} // the tools of the pages before
	for i, data := range pages {
		text := manifest.ParseText(data)
		if text.Root != nil {
			r := reader{manifest.NewVerifier(text, manifest.FormatTools)}
			for _, tool := range r.page(text.Root, i == len(pages)-1) {
				if name := tool.Get("name"); earlier[name.Str()] && name != nil {
					r.Report(name, manifest.CodeInvalid, "tool %s is already on an earlier page", name)
				}
				m.Operations = append(m.Operations, r.tool(tool))
			}
			r.Components(&manifest.Manifest{})
		}
		for _, o := range m.Operations {
			earlier[o.Method] = true
		}
		var ok bool
		faults[i], ok = text.Faults()
		usable = usable && ok
	}
	if !usable {
		return nil, faults
	}
	return m, faults
}

type reader struct{ *manifest.Verifier }

// page returns the tools of a page.
func (r reader) page(root *jsonv.Node, last bool) []*jsonv.Node {
	if root.Is(jsonv.Array) {
		return root.Items
	}
	result := cmp.Or(root.Get("result"), root)
	switch cursor := result.Get("nextCursor"); {
	case root.Get("error") != nil:
		r.Report(root.Get("error"), manifest.CodeInvalid, "the server answered with an error, not with its tools")
	case result.Get("tools") == nil:
		r.Report(result, manifest.CodeInvalid, `this is no answer to tools/list: it has no "tools"`)
	case last && cursor.Str() != "":
		r.Report(cursor, manifest.CodeInvalid, "the list is incomplete; save its next page too, and pass --tools once for each page, in order")
	}
	return r.Optional(result, "tools", jsonv.Array).Elems()
}

func (r reader) tool(n *jsonv.Node) manifest.Operation {
	if !r.Is(n, jsonv.Object) {
		return manifest.Operation{}
	}
	// Some SDKs write null for what is not set.
	n.Members = slices.DeleteFunc(n.Members, func(m jsonv.Member) bool { return m.Value.Is(jsonv.Null) })
	name, input := r.Required(n, "name", jsonv.String), r.Required(n, "inputSchema", jsonv.Object)
	r.Method(name)
	o := manifest.Operation{
		Method: name.Str(), Description: r.Optional(n, "description", jsonv.String).Str(),
		Annotations: r.Optional(n, "annotations", jsonv.Object), Result: r.Optional(n, "outputSchema", jsonv.Object),
	}
	if title := r.Optional(n, "title", jsonv.String); title.Str() != "" {
		o.Title = title
	}
	o.Meta = r.Optional(n, "_meta", jsonv.Object)
	r.schema(input, true)
	r.schema(o.Result, false)
	r.Result(o.Method, o.Result)
	o.SetInput(input)
	return o
}

// schema applies the rules that opvet has for the schemas of a Go server.
func (r reader) schema(s *jsonv.Node, isInput bool) {
	if s == nil || !r.Schema(s) {
		return
	}
	for _, f := range schema.Check(s) {
		switch noDefault := strings.HasSuffix(f.Path, "/default") && f.Node.Is(jsonv.String) && f.Node.Text == ""; {
		case f.Kind == schema.Invalid && !noDefault:
			r.ReportHarmless(f.Node, codeInvalid, "%s", f.Message)
		case f.Refused(isInput):
			r.ReportHarmless(f.Node, codePortability, "%s", f.Message)
		}
	}
}
