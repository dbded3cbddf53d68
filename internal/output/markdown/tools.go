package markdown

import (
	"cmp"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/output/inventory"
)

// Tools adds a table of the operations that are tools, and a section for each. They are sorted by name, as in a surface.
func (r *Reference) Tools(operations []*inventory.Operation, level int) {
	var tools []*inventory.Operation
	for _, o := range operations {
		switch last := len(tools) - 1; {
		case !slices.Contains(o.Surfaces, "mcp"):
		case o.Name == "":
			r.Unknown++
		case last < 0 || tools[last].Name != o.Name:
			tools = append(tools, o)
		case o.Registered && !tools[last].Registered: // of the variants of a tool, the first that is served
			tools[last] = o
		}
	}
	var rows [][]string
	for _, o := range tools {
		rows = append(rows, []string{link(o.Name), Text(cmp.Or(firstSentence(o.Description.Str()), titleOf(o))), access(o)})
	}
	r.table([]string{"Tool", "Description", "Access"}, rows)
	for _, o := range tools {
		r.Heading(level, Code(o.Name))
		if title := Text(titleOf(o)); title != "" {
			r.add("**" + title + "**")
		}
		r.add(paragraphs(r.text(o.Description))...)
		r.Unknown += len(o.Unresolved)
		r.table([]string{"Argument", "Type", "Required", "Default", "Description"}, r.properties(o.Input, ""))
		r.table([]string{"Result", "Type", "Always", "Default", "Description"}, r.properties(o.Output, ""))
		rows = nil
		for _, e := range o.Errors {
			rows = append(rows, []string{Code(e.Code), Text(e.Message)})
		}
		r.table([]string{"Error", "Meaning"}, rows)
	}
}

// titleOf returns the name that MCP tells clients to show.
func titleOf(o *inventory.Operation) string {
	return cmp.Or(o.Title.Str(), o.Annotations.Get("title").Str())
}

func access(o *inventory.Operation) string {
	return cmp.Or(when(isTrue(o.Annotations.Get("readOnlyHint")), "read-only"), when(isTrue(o.Annotations.Get("destructiveHint")), "destructive"))
}

// properties returns a row for each property of an object, the required ones first, each followed by its own.
func (r *Reference) properties(object *jsonv.Node, prefix string) (rows [][]string) {
	required := object.Get("required").Strings()
	optional := func(m jsonv.Member) string { return when(!slices.Contains(required, m.Key), "optional") }
	members := slices.Clone(object.Get("properties").Fields())
	slices.SortFunc(members, func(a, b jsonv.Member) int {
		return cmp.Or(cmp.Compare(optional(a), optional(b)), cmp.Compare(a.Key, b.Key))
	})
	for _, m := range members {
		s, item, name := m.Value, m.Value, prefix+m.Key
		kind := inventory.TypeOf(s)
		inner := name + "."
		if s.Get("items") != nil {
			item, inner = s.Get("items"), name+"[]."
		}
		rows = append(rows, []string{
			Code(name), when(kind != inventory.Unknown, Code(kind[strings.LastIndexByte(kind, '/')+1:])), when(optional(m) == "", "yes"), valueOf(s.Get("default")),
			sentences(Text(r.text(s.Get("description"))), oneOf(words(item.Get("enum"))), bounds(s)),
		})
		rows = append(rows, r.properties(item, inner)...)
	}
	return rows
}

func bounds(s *jsonv.Node) string {
	switch least, most := valueOf(s.Get("minimum")), valueOf(s.Get("maximum")); {
	case least != "" && most != "":
		return "From " + least + " to " + most + "."
	case least != "":
		return "At least " + least + "."
	default:
		return when(most != "", "At most "+most+".")
	}
}

func (r *Reference) prompts(prompts []*inventory.Primitive) {
	var rows [][]string
	for _, p := range prompts {
		var arguments []string
		for _, a := range p.Arguments {
			arguments = append(arguments, Code(a.Name)+when(isTrue(a.Required), " (required)"))
		}
		if r.Unknown += len(p.Unresolved); p.Name != "" {
			rows = append(rows, []string{Code(p.Name), strings.Join(arguments, ", "), Text(r.text(p.Description))})
		}
	}
	r.table([]string{"Prompt", "Arguments", "Description"}, rows)
}

func (r *Reference) resources(resources []*inventory.Primitive) {
	var rows [][]string
	for _, p := range resources {
		if r.Unknown += len(p.Unresolved); p.URI != "" {
			rows = append(rows, []string{Code(p.URI), Text(p.Name), Text(p.MIMEType.Str()), Text(r.text(p.Description))})
		}
	}
	r.table([]string{"URI", "Name", "Type", "Description"}, rows)
}
