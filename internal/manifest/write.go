package manifest

import (
	"bytes"
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
)

// SchemaRef returns a schema that refers to the component of that name.
func SchemaRef(name string) *jsonv.Node { return reference("schemas", name) }

func reference(section, name string) *jsonv.Node {
	pointer := url.URL{Fragment: jsonv.Pointer("components", section, name)}
	return object().text("$ref", "#"+pointer.EscapedFragment()).Node
}

// Bytes returns the manifest's file. The same surface always gives the same bytes.
func (m *Manifest) Bytes() []byte {
	schemas, errs := jsonv.NewObject(), jsonv.NewObject()
	for name, s := range m.Schemas {
		schemas.Members = append(schemas.Members, jsonv.Member{Key: name, Value: untitled(s)})
	}
	for name, e := range m.Errors {
		errs.Members = append(errs.Members, jsonv.Member{Key: name, Value: e.node()})
	}
	root := object().
		put("components", object().put("errors", errs).put("schemas", schemas).Node).
		put("manifest_version", number(m.version())).
		put("source", m.Source.node()).
		set("unanalysed", m.Unanalysed).
		unresolved(m.Unresolved)
	root.put("operations", entries(m.Operations, (*Operation).node, func(a, b *Operation) int { return cmp.Compare(a.Method, b.Method) }))
	if m.Source.Format == FormatGo {
		commands := entries(m.Commands, (*Command).node, func(a, b *Command) int { return slices.Compare(a.Path, b.Path) })
		root.put("cli", object().put("commands", commands).Node)
	}
	root.filled("prompts", entries(m.Prompts, (*Prompt).node, func(a, b *Prompt) int { return cmp.Compare(a.Name, b.Name) }))
	root.filled("resources", entries(m.Resources, (*Resource).node, func(a, b *Resource) int { return cmp.Compare(a.URI, b.URI) }))
	return root.Indented()
}

// version is the one that the manifest is written in. That of an OpenRPC document is the oldest that
// can hold it, since other tools read and write those files too.
func (m *Manifest) version() int {
	if m.Source.Format == FormatOpenRPC && !slices.ContainsFunc(m.Operations, func(o Operation) bool { return o.ParamStructure != "" }) {
		return 1
	}
	return Version
}

// entries sorts declarations by name, and makes one entry of those that share one.
func entries[T any](declarations []T, node func(*T) *jsonv.Node, byName func(a, b *T) int) *jsonv.Node {
	sorted := make([]*T, len(declarations))
	for i := range declarations {
		sorted[i] = &declarations[i]
	}
	slices.SortFunc(sorted, byName)
	list := jsonv.NewArray()
	for len(sorted) > 0 {
		var forms []*jsonv.Node
		for first := sorted[0]; len(sorted) > 0 && byName(first, sorted[0]) == 0; sorted = sorted[1:] {
			forms = append(forms, node(sorted[0]))
		}
		list.Items = append(list.Items, entryOf(forms))
	}
	return list
}

func byBytes(a, b *jsonv.Node) int { return bytes.Compare(a.Indented(), b.Indented()) }

func (s *Source) node() *jsonv.Node {
	n := object().text("format", s.Format).text("goarch", s.GOARCH).text("goos", s.GOOS).text("openrpc_version", s.OpenRPCVersion)
	if s.Format == FormatGo {
		n.put("tags", jsonv.NewStrings(sortedSet(s.Tags)...))
	}
	return n.Node
}

func (o *Operation) node() *jsonv.Node {
	params, errs := jsonv.NewArray(), jsonv.NewArray()
	for _, p := range o.Params {
		param := object().put("name", jsonv.NewString(p.Name)).put("required", jsonv.NewBool(p.Required))
		params.Items = append(params.Items, param.put("schema", cmp.Or(untitled(p.Schema), &jsonv.Node{})).Node)
	}
	for _, e := range o.Errors {
		errs.Items = append(errs.Items, e.node())
	}
	segments := strings.Split(o.Method, ".")
	last := len(segments) - 1
	n := object().
		text("action", segments[last]).
		filled("annotations", o.Annotations).
		text("description", o.Description).
		put("errors", errs).
		filled("input", untitled(o.Input)).
		filled("meta", o.Meta).
		text("method", o.Method).
		put("namespace", jsonv.NewStrings(segments[:last]...)).
		text("param_structure", o.ParamStructure).
		put("params", params).
		put("title", o.Title)
	if o.Result != nil {
		n.put("result", object().put("schema", untitled(o.Result)).Node)
	}
	return n.unresolved(o.Unresolved).Node
}

func (e *Error) node() *jsonv.Node {
	if e.Ref != "" {
		return reference("errors", e.Ref)
	}
	n := object().put("code", e.Code).put("data", cmp.Or(untitled(e.DataSchema()), e.Data))
	if e.Exit != 0 {
		n.put("exit", number(e.Exit))
	}
	return n.put("message", jsonv.NewString(e.Message)).Node
}

// DataSchema returns Data if it is a schema. OpenRPC allows any value there, and frameworks put the payload's schema.
func (e *Error) DataSchema() *jsonv.Node {
	for _, keyword := range [...]string{"$ref", "type", "anyOf", "oneOf", "allOf"} {
		if e.Data.Get(keyword) != nil && schema.Malformed(e.Data, drafts...) == nil {
			return e.Data
		}
	}
	return nil
}

func (p *Prompt) node() *jsonv.Node {
	arguments, unresolved := jsonv.NewArray(), slices.Clone(p.Unresolved)
	for i, a := range p.Arguments {
		arguments.Items = append(arguments.Items, object().text("description", a.Description).put("name", jsonv.NewString(a.Name)).flag("required", a.Required).Node)
		unresolved = append(unresolved, under(MoreArguments, i, a.Unresolved)...)
	}
	return object().put("arguments", arguments).text("description", p.Description).put("name", jsonv.NewString(p.Name)).
		text("title", p.Title).unresolved(unresolved).Node
}

func (r *Resource) node() *jsonv.Node {
	return object().text("description", r.Description).text("mime_type", r.MIMEType).text("name", r.Name).flag("template", r.Template).
		text("title", r.Title).put("uri", jsonv.NewString(r.URI)).unresolved(r.Unresolved).Node
}

// under turns pointers into an item of a list into pointers from the entry that has the list.
func under(list string, index int, pointers []string) []string {
	var moved []string
	for _, pointer := range pointers {
		moved = append(moved, list+"/"+strconv.Itoa(index)+pointer)
	}
	return moved
}

// untitled returns s without the title keyword, which frameworks derive from names.
func untitled(s *jsonv.Node) *jsonv.Node {
	titled := false
	schema.Walk(s, func(s *jsonv.Node) { titled = titled || s.Get("title") != nil })
	if !titled {
		return s
	}
	s = schema.Map(s, untitled)
	s.Delete("title")
	return s
}

func number(i int) *jsonv.Node { return jsonv.NewNumber(strconv.Itoa(i)) }

func sortedSet(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

// builder adds members to an object. Each method leaves out a value that is empty in its own sense.
type builder struct{ *jsonv.Node }

func object() builder { return builder{jsonv.NewObject()} }

func (b builder) put(key string, value *jsonv.Node) builder {
	if value != nil {
		b.Members = append(b.Members, jsonv.Member{Key: key, Value: value})
	}
	return b
}

func (b builder) filled(key string, value *jsonv.Node) builder {
	if value.Known() && len(value.Items)+len(value.Members) == 0 {
		return b
	}
	return b.put(key, value)
}

func (b builder) text(key, value string) builder {
	if value == "" {
		return b
	}
	return b.put(key, jsonv.NewString(value))
}

func (b builder) flag(key string, value bool) builder {
	if !value {
		return b
	}
	return b.put(key, jsonv.NewBool(true))
}

func (b builder) count(key string, value *int) builder {
	if value == nil {
		return b
	}
	return b.put(key, number(*value))
}

func (b builder) set(key string, values []string) builder {
	if len(values) == 0 {
		return b
	}
	return b.put(key, jsonv.NewStrings(sortedSet(values)...))
}

// unresolved lists the unknown parts of what was added so far, and the given ones.
func (b builder) unresolved(pointers []string) builder {
	return b.set("unresolved", append(b.Unresolved(), pointers...))
}
