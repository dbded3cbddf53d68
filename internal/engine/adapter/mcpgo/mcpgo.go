// Package mcpgo models mark3labs/mcp-go.
package mcpgo

import (
	"cmp"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/tool"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

var (
	toolType   = adapter.StructType(library.MCPGo, "Tool")
	resultType = adapter.StructType(library.MCPGo, "CallToolResult")
	schemaType = adapter.StructType(library.MCPGo, "ToolInputSchema")
)

// mcp is the package mcp.
type mcp struct{ *tool.Tracker }

// Install adds the model to an evaluation.
func Install(tools *tool.Tracker) {
	l := mcp{tools}
	tools.Libraries[library.MCPGo], tools.Libraries[library.MCPGoServer] = l, server{tools}
	for _, name := range []string{"ToolInputSchema", "ToolOutputSchema", "ToolArgumentsSchema"} {
		t := adapter.StructType(library.MCPGo, name)
		tools.Codecs[t.Name] = adapter.Codec{Encode: l.encodeSchema, Decode: func(n *jsonv.Node) *eval.Struct { return l.decodeSchema(n, t) }}
	}
}

func (l mcp) before(version string) bool { return l.Before(library.MCPGo, version+"-0") }

func (l mcp) Tag(s *eval.Struct) eval.Tag {
	if s.Type.Name == toolType.Name {
		return l.Tracker.Tag(l, s)
	}
	if t := primitiveTypes[s.Type.ShortName()]; t != nil {
		return l.TagPrimitive(t, s)
	}
	return nil
}

func (l mcp) Func(name string) eval.Intrinsic {
	for _, find := range []func(string) eval.Intrinsic{l.primitiveBuilder, l.builder, l.reader} {
		if f := find(name); f != nil {
			return f
		}
	}
	switch {
	case strings.HasPrefix(name, "NewToolResultError"):
		return adapter.Returns(tool.Refusal)
	case strings.HasPrefix(name, "NewToolResult"):
		return func(c *eval.Call) eval.Value {
			c.Expose(eval.Exposure{How: eval.Used}, c.Args...)
			result := &eval.Struct{Type: resultType, At: c.Trace.At, Fields: []eval.Field{{Name: "Content", Value: eval.Lost()}}}
			switch {
			case c.Results != 1:
				return nil
			case strings.HasPrefix(name, "NewToolResultStructured"):
				result = result.With(eval.Field{Name: "StructuredContent", Value: c.Args[0]})
			case !slices.Contains([]string{"Text", "Image", "Audio", "Resource"}, strings.TrimPrefix(name, "NewToolResult")):
				return nil
			}
			return c.NewPtr(result)
		}
	case name == "NewMetaFromMap":
		return func(c *eval.Call) eval.Value {
			fields := c.Call(&eval.Func{Sym: "maps.Clone"}, 1, c.Args[0])
			return c.NewPtr(&eval.Struct{Type: adapter.StructType(library.MCPGo, "Meta"), Fields: []eval.Field{{Name: "AdditionalFields", Value: fields}}})
		}
	case name == "ToBoolPtr":
		return func(c *eval.Call) eval.Value { return c.NewPtr(c.Args[0]) }
	case name == "Tool.GetName":
		return func(c *eval.Call) eval.Value { return c.Field(c.Args[0], "Name", nil) }
	}
	return nil
}

func (mcp) IsRequest(t *ir.Type) bool { return t.Name == library.MCPGo+".CallToolRequest" }

func (l mcp) Request(name eval.Value, args *tool.Arguments) eval.Value {
	var arguments eval.Value = &rawArguments{Arguments: args, env: l.Env}
	params := &eval.Struct{
		Type: adapter.StructType(library.MCPGo, "CallToolParams"), Rest: eval.Free(),
		Fields: []eval.Field{{Name: "Name", Value: name}, {Name: "Arguments", Value: arguments}, {Name: "RawArguments", Value: args}},
	}
	return &eval.Struct{
		Type: adapter.StructType(library.MCPGo, "CallToolRequest"), Rest: eval.Free(),
		Fields: []eval.Field{{Name: "Params", Value: params}},
	}
}

func (l mcp) Describe(t *model.Tool, s *eval.Struct, _ *ir.Type) {
	t.Library, t.ChecksHeaders = "mcp-go", !l.before("v1.6.0")
	t.Annotations = l.Hints(l.Field(s, "Annotations", adapter.StructType(library.MCPGo, "ToolAnnotation")))
	t.SaysReadOnly, t.SaysDestructive = l.Says(l.Field(s, "Annotations", nil))
	if !l.before("v0.42.0") { // earlier ones have the field, and do not send it
		t.Meta = l.Meta(l.Each(l.Field(s, "Meta", nil), func(meta eval.Value) eval.Value {
			if meta == (eval.Nil{}) {
				return meta
			}
			return l.Field(l.Load(meta), "AdditionalFields", nil)
		}))
	}
	t.Input, t.Output = l.schema(t, s, "InputSchema"), l.schema(t, s, "OutputSchema")
	if t.Input == nil {
		t.Input = new(jsonv.Node)
		if structured := l.Field(s, "InputSchema", schemaType); t.Registered && !l.OnlySeemsUnset(s, "RawInputSchema") && !l.OnlySeemsUnset(s, "InputSchema") {
			t.Input = l.JSON(structured)
		}
	}
	if kind := t.Input.Get("type"); t.Registered && l.Field(s, "RawInputSchema", nil) != (eval.Nil{}) && !isObject(t.Input) && len(l.Flaws(t.Input)) == 0 {
		at := cmp.Or(l.Model.Origins[kind], l.Model.Origins[t.Input], t.At)
		l.Observe(model.Observation{Kind: model.NonObjectSchema, Tool: t, Place: model.Place{At: at, Trace: t.Trace}, Detail: "input", Effect: demandsObject})
	}
	t.Empty = t.Input.Get("properties") == nil && l.listsNothing(s)
	if result, ok := l.Field(s, resultField, nil).(*inferred); ok {
		t.Result = result.of
	}
}

const demandsObject = "the MCP specification demands that type, and a client that checks refuses the whole list of tools"

// isObject reports whether a schema may have the type "object" at its root.
func isObject(s *jsonv.Node) bool {
	kind := s.Get("type")
	return s.Is(jsonv.Unknown) || kind.Str() == "object" || kind == nil && s.Open || kind != nil && !kind.Known()
}

// listsNothing reports whether a tool's input is a structured schema with an empty map of properties.
func (l mcp) listsNothing(s *eval.Struct) bool {
	properties, ok := l.Narrow(l.Field(l.Field(s, "InputSchema", schemaType), "Properties", nil)).(*eval.Map)
	if !ok {
		return false
	}
	listed := l.JSON(properties)
	return listed.Known() && len(listed.Members) == 0 && l.Field(s, "RawInputSchema", nil) == eval.Nil{}
}

// schema returns the raw or the structured schema of a tool, or nil if it has neither.
func (l mcp) schema(t *model.Tool, s *eval.Struct, field string) *jsonv.Node {
	raw, structured := l.Field(s, "Raw"+field, nil), l.Field(s, field, schemaType)
	kind := l.Name(l.Field(structured, "Type", nil))
	switch {
	case raw != eval.Nil{}:
		n := l.NewEncoder().Raw(raw)
		// From v1.7.0 any keyword of the structured schema is a conflict, and not only its type.
		conflicts := kind.Given() || !l.before("v1.7.0") && slices.ContainsFunc(l.JSON(l.Field(structured, "Properties", nil)).Fields(), func(m jsonv.Member) bool { return !m.Maybe })
		if set := s.Field("Raw" + field); conflicts && t.Complete && set != nil && n.Kind != jsonv.Unknown {
			l.Observe(model.Observation{Kind: model.TwoSchemas, Tool: t, Place: model.Place{At: set.At, Trace: t.Trace}, Detail: field})
		}
		return n
	case kind.Is("") && l.Field(structured, "Types", nil) == eval.Nil{}:
		return nil
	}
	return l.JSON(structured)
}

var schemaKeys = map[string]string{
	"Defs": "$defs", "Type": "type", "Types": "type", "Properties": "properties", "Required": "required", "AdditionalProperties": "additionalProperties",
}

func (l mcp) encodeSchema(e *adapter.Encoder, s *eval.Struct) *jsonv.Node {
	out := &jsonv.Node{Kind: jsonv.Object, Open: s.Rest != nil}
	for _, field := range s.Fields {
		switch {
		case field.Name == "AdditionalFields":
			more := e.Object(field.Value, nil)
			out.Members, out.Open = append(out.Members, more.Members...), out.Open || more.Open
		case field.Name == "Properties" && field.Value != eval.Nil{} && (l.before("v0.39.0") || !l.before("v0.44.0")): // between them, an empty one is omitted
			out.Set("properties", e.Locate(e.Object(e.Narrow(field.Value), nil), field.At))
		case field.Name == "Required" && !l.before("v0.44.0"):
			if required := e.Any(field.Value); required.Kind != jsonv.Null {
				out.Set("required", required)
			}
		case schemaKeys[field.Name] != "":
			e.Member(out, schemaKeys[field.Name], field, e.Any)
		}
	}
	defaults := []jsonv.Member{{Key: "type", Value: jsonv.NewString("")}}
	if !l.before("v0.44.0") {
		defaults = append(defaults, jsonv.Member{Key: "properties", Value: jsonv.NewObject()}, jsonv.Member{Key: "required", Value: jsonv.NewArray()})
	}
	if !out.Open {
		out.Members = append(out.Members, slices.DeleteFunc(defaults, func(m jsonv.Member) bool { return out.Member(m.Key) != nil })...)
	}
	return out
}

func (l mcp) decodeSchema(n *jsonv.Node, t *ir.Type) *eval.Struct {
	s := &eval.Struct{Type: t, At: l.Model.Origins[n]}
	if n.Open {
		s.Rest = eval.Lost()
	}
	set := func(name string, v eval.Value) { s.Fields = append(s.Fields, eval.Field{Name: name, Value: v}) }
	others := jsonv.NewObject()
	for _, member := range n.Members {
		switch value := member.Value; member.Key {
		case "type":
			if value.Is(jsonv.Array) {
				set("Types", l.Decode(value, adapter.StringsType))
			} else {
				set("Type", l.Decode(value, adapter.StringsType.Elem))
			}
		case "required":
			set("Required", l.Decode(value, adapter.StringsType))
		case "properties":
			set("Properties", l.Decode(value, adapter.ObjectType))
		case "$defs":
			set("Defs", l.Decode(value, adapter.ObjectType))
		case "additionalProperties":
			set("AdditionalProperties", l.Decode(value, adapter.ObjectType.Elem))
		default:
			others.Members = append(others.Members, member)
		}
	}
	if len(others.Members) > 0 && !l.before("v1.6.0") {
		set("AdditionalFields", l.Decode(others, adapter.ObjectType))
	}
	return s
}
