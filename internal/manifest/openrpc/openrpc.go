// Package openrpc normalises an OpenRPC document into a manifest.
package openrpc

import (
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
	"github.com/opvet/opvet/internal/manifest"
)

// Normalize returns the manifest of an OpenRPC 1.x document, and every fault of the document.
// The manifest is nil unless all of them are harmless. Nothing but data is read.
func Normalize(data []byte) (*manifest.Manifest, []manifest.Fault) {
	text := manifest.ParseText(data)
	var m *manifest.Manifest
	if text.Root != nil {
		m = reader{manifest.NewVerifier(text, manifest.FormatOpenRPC)}.document(text.Root)
	}
	faults, usable := text.Faults()
	if !usable {
		return nil, faults
	}
	return m, faults
}

type reader struct{ *manifest.Verifier }

func (r reader) document(root *jsonv.Node) *manifest.Manifest {
	if !r.Is(root, jsonv.Object) {
		return nil
	}
	if root.Get("openrpc") == nil && root.Get("methods") == nil {
		r.Report(root, manifest.CodeInvalid, `this is no OpenRPC document: it has neither "openrpc" nor "methods"`)
		return nil
	}
	version := r.Required(root, "openrpc", jsonv.String)
	if version != nil && !strings.HasPrefix(version.Text, "1.") {
		r.Report(version, manifest.CodeInvalid, "OpenRPC version %s is not supported, only 1.x", version)
	}
	m := &manifest.Manifest{Source: manifest.Source{Format: manifest.FormatOpenRPC, OpenRPCVersion: version.Str()}}
	for _, method := range r.Required(root, "methods", jsonv.Array).Elems() {
		if method = r.resolve(method, "methods"); method != nil {
			m.Operations = append(m.Operations, r.method(method))
		}
	}
	components := r.Optional(root, "components", jsonv.Object)
	r.Optional(components, "schemas", jsonv.Object)
	for _, e := range r.Optional(components, "errors", jsonv.Object).Fields() {
		r.errorShape(e.Value)
	}
	for _, d := range r.Optional(components, "contentDescriptors", jsonv.Object).Fields() {
		r.descriptor(d.Value)
	}
	r.Components(m)
	return m
}

func (r reader) method(n *jsonv.Node) manifest.Operation {
	name := r.Required(n, "name", jsonv.String)
	r.Method(name)
	o := manifest.Operation{Method: name.Str()}
	switch structure := r.Optional(n, "paramStructure", jsonv.String); {
	case structure == nil, structure.Text == "either":
	case structure.Text == manifest.ByName, structure.Text == manifest.ByPosition:
		o.ParamStructure = structure.Text
	default:
		r.Report(structure, manifest.CodeInvalid, `must be "by-name", "by-position" or "either", not %s`, structure)
	}
	params := r.Required(n, "params", jsonv.Array).Elems()
	for _, p := range params {
		d := r.descriptor(p)
		o.Params = append(o.Params, manifest.Param{
			Name: r.Required(d, "name", jsonv.String).Str(), Required: r.Optional(d, "required", jsonv.Bool).IsTrue(), Schema: d.Get("schema"),
		})
	}
	r.Params(o.Params, params)
	if result := n.Get("result"); result != nil {
		o.Result = r.descriptor(result).Get("schema")
		r.Result(o.Method, o.Result)
	}
	for _, e := range r.Optional(n, "errors", jsonv.Array).Elems() {
		if e.Get("$ref") == nil {
			r.errorShape(e)
		}
		o.Errors = append(o.Errors, r.Error(e))
	}
	return o
}

// descriptor returns a content descriptor, with its schema checked, or nil after a fault.
func (r reader) descriptor(n *jsonv.Node) *jsonv.Node {
	if n = r.resolve(n, "contentDescriptors"); n != nil && n.Get("schema") == nil {
		r.Report(n, manifest.CodeInvalid, `"schema" is required`)
	}
	r.Schema(n.Get("schema"))
	return n
}

// resolve follows references into a section of the components. It returns an object, or nil after a fault.
func (r reader) resolve(n *jsonv.Node, section string) *jsonv.Node {
	for hops := 0; n.Get("$ref") != nil; hops++ {
		ref := n.Get("$ref")
		if hops == jsonv.MaxDepth {
			r.Report(ref, manifest.CodeDangling, "$ref %s leads only to more references", ref)
			return nil
		}
		_, n = r.Component(ref, section)
	}
	if n == nil || !r.Is(n, jsonv.Object) {
		return nil
	}
	return n
}

func (r reader) errorShape(n *jsonv.Node) {
	if !r.Is(n, jsonv.Object) {
		return
	}
	if code := r.Required(n, "code", jsonv.Number); code != nil && !schema.HasType(code, "integer") {
		r.Report(code, manifest.CodeInvalid, "must be an integer, not %s", code)
	}
	r.Required(n, "message", jsonv.String)
}
