// Package reflector models the two libraries that infer a JSON Schema from a Go type,
// google/jsonschema-go and invopop/jsonschema, and their Schema structs.
package reflector

import (
	"reflect"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
	"github.com/opvet/opvet/model"
)

// Install adds the models to an evaluation.
func Install(env *adapter.Env) {
	google := codec{env, adapter.StructType(library.JSONSchema, "Schema"), googleFields, "Extra"}
	invopop := codec{env, adapter.StructType(library.Invopop, "Schema"), invopopFields, "Extras"}
	for _, c := range []codec{google, invopop} {
		env.Codecs[c.of.Name] = adapter.Codec{Encode: c.encode, Decode: c.decode}
	}
	env.Libraries[library.JSONSchema] = googleFuncs(google)
	env.Libraries[library.Invopop] = invopopLibrary{invopop}
	for _, path := range orderedMaps {
		env.Libraries[path] = orderedMapFuncs
	}
}

// The fields whose keyword is not their name with a small first letter.
var (
	googleFields = map[string]string{
		"ID": "$id", "Schema": "$schema", "Ref": "$ref", "Comment": "$comment", "Defs": "$defs", "Anchor": "$anchor",
		"DynamicAnchor": "$dynamicAnchor", "DynamicRef": "$dynamicRef", "Vocabulary": "$vocabulary",
	}
	invopopFields = map[string]string{
		"ID": "$id", "Version": "$schema", "Ref": "$ref", "Comments": "$comment", "Definitions": "$defs", "Anchor": "$anchor",
		"DynamicRef": "$dynamicRef",
	}
	// alternates are the fields that hold another form of some keyword.
	alternates = map[string]string{"Types": "type", "ItemsArray": "items", "DependencySchemas": "dependencies", "DependencyStrings": "dependencies"}
)

// annotations are the keywords that assert nothing and still have a field.
var annotations = strings.Fields("title description default deprecated readOnly writeOnly examples format contentEncoding contentMediaType definitions")

// codec converts between one library's Schema and JSON.
type codec struct {
	*adapter.Env
	of     *ir.Type
	fields map[string]string
	extra  string // the field for other keywords
}

// provenance is a field that the model adds to a Schema, to carry what it knows of the node that it came from.
type provenance struct {
	eval.Host
	node *jsonv.Node
}

const provenanceField = "provenance "

func (c codec) keyword(field string) string {
	for _, table := range []map[string]string{c.fields, alternates} {
		if keyword := table[field]; keyword != "" {
			return keyword
		}
	}
	return strings.ToLower(field[:1]) + field[1:]
}

func (c codec) encode(e *adapter.Encoder, s *eval.Struct) *jsonv.Node {
	out := &jsonv.Node{Kind: jsonv.Object, Open: s.Rest != nil}
	var from *jsonv.Node
	for _, field := range s.Fields {
		switch value := e.Narrow(field.Value); {
		case field.Name == provenanceField:
			if p, ok := value.(*provenance); ok {
				from = p.node
			}
		case field.Name == "PropertyOrder" || value == eval.Nil{}:
		case field.Name == c.extra:
			extra := e.Object(value, nil)
			out.Members, out.Open = append(out.Members, extra.Members...), out.Open || extra.Open
		case field.Name == "Properties":
			if _, isMap := value.(*eval.Map); isMap || c.extra == "Extras" {
				out.Set("properties", e.Locate(e.Object(entries(e.Machine, value), nil), field.At))
				out.Get("properties").Unordered = isMap
			} else if _, varies := value.(*eval.Choice); varies { // it is listed unless it is nil, even if it is empty
				guard := e.Guard
				e.Under(e.Equal(value, eval.Nil{}).Not(), func() {
					out.Members = append(out.Members, jsonv.Member{Key: "properties", Value: e.Locate(e.Any(e.Narrow(value)), field.At), Maybe: e.Guard != guard})
				})
			} else {
				e.Member(out, "properties", field, e.Any)
			}
		case field.Name == "Default" && c.extra == "Extra":
			e.Member(out, "default", field, e.Raw)
		case c.extra == "Extras" && isLimit(field.Name):
			e.Member(out, c.keyword(field.Name), field, e.Raw) // a json.Number
		default:
			e.Member(out, c.keyword(field.Name), field, e.Any)
		}
	}
	c.checkTypes(s, out)
	// A flaw goes with the program's patch if that changes what the schema says of the type.
	if from != nil && jsonv.Equal(from.Get("type"), out.Get("type")) {
		for _, flaw := range c.Flaws(from) {
			c.AddFlaw(out, flaw)
		}
	}
	switch {
	case out.Open:
	case len(out.Members) == 0 && (c.extra == "Extra" || s.Field(c.extra) == nil) && !from.IsFalse():
		return jsonv.NewBool(true)
	case from.IsFalse() && len(out.Members) == 0, len(out.Members) == 1 && out.Get("not").IsTrue() && c.extra == "Extra":
		return jsonv.NewBool(false)
	}
	return out
}

// checkTypes flags the schema s, whose JSON form is out, if it surely has both Type and Types.
func (c codec) checkTypes(s *eval.Struct, out *jsonv.Node) {
	sure := 0
	for _, member := range out.Members {
		if member.Key == "type" && !member.Maybe && member.Value.Known() {
			sure++
		}
	}
	first := slices.IndexFunc(s.Fields, func(f eval.Field) bool { return f.Name == "Type" })
	second := slices.IndexFunc(s.Fields, func(f eval.Field) bool { return f.Name == "Types" })
	if sure > 1 && first >= 0 && second >= 0 {
		earlier, later := s.Fields[min(first, second)], s.Fields[max(first, second)]
		c.AddFlaw(out, adapter.Flaw{Use: always, Observation: model.Observation{Kind: model.TwoTypes, Place: model.Place{At: later.At}, Other: earlier.At}})
	}
}

func isLimit(field string) bool {
	return field == "MultipleOf" || strings.HasSuffix(field, "Minimum") || strings.HasSuffix(field, "Maximum")
}

func (c codec) field(keyword string, value *jsonv.Node) string {
	for field, known := range c.fields {
		if known == keyword {
			return field
		}
	}
	switch {
	case keyword == "type" && value.Is(jsonv.Array):
		return "Types"
	case keyword == "items" && value.Is(jsonv.Array):
		return "ItemsArray"
	case schema.Asserts(keyword) && keyword != "dependencies", slices.Contains(annotations, keyword):
		return strings.ToUpper(keyword[:1]) + keyword[1:]
	}
	return ""
}

func (c codec) decode(n *jsonv.Node) *eval.Struct {
	s := &eval.Struct{Type: c.of, At: c.Model.Origins[n], Fields: []eval.Field{{Name: provenanceField, Value: &provenance{node: n}}}}
	if n.Open || n.Kind == jsonv.Unknown {
		s.Rest = eval.Lost()
	}
	extra := jsonv.NewObject()
	for _, member := range n.Members {
		name := c.field(member.Key, member.Value)
		if name == "" {
			extra.Members = append(extra.Members, member)
			continue
		}
		value := c.Decode(member.Value, c.typeOf(name, member))
		switch {
		case member.Maybe:
			value = eval.Lost()
		case c.extra == "Extras" && name == "Properties":
			value = c.NewPtr(value)
		case c.extra == "Extras" && isLimit(name):
			value = eval.String(member.Value.Text)
		}
		s.Fields = append(s.Fields, eval.Field{Name: name, Value: value})
	}
	if len(extra.Members) > 0 || c.extra == "Extras" && n.Is(jsonv.Object) && len(n.Members) == 0 {
		s.Fields = append(s.Fields, eval.Field{Name: c.extra, Value: c.Decode(extra, adapter.ObjectType)})
	}
	return s
}

// typeOf returns the Go type of the field that holds a keyword.
func (c codec) typeOf(field string, member jsonv.Member) *ir.Type {
	sub, anyType := ir.PointerTo(c.of), adapter.ObjectType.Elem
	holdsSchemas := false
	for range schema.Children(jsonv.NewObject(member)) {
		holdsSchemas = true
	}
	switch kind := member.Value.Kind; {
	case field == "Default" && c.extra == "Extra":
		return &ir.Type{Kind: reflect.Slice, Name: "encoding/json.RawMessage"}
	case field == "Const" && c.extra == "Extra":
		return ir.PointerTo(anyType)
	case field == "Default" || field == "Const":
		return anyType
	case field == "Required" || field == "Types":
		return adapter.StringsType
	case field == "Properties", field == "PatternProperties",
		field == "Defs", field == "Definitions", field == "DependentSchemas":
		return &ir.Type{Kind: reflect.Map, Elem: sub}
	case holdsSchemas && kind == jsonv.Array:
		return &ir.Type{Kind: reflect.Slice, Elem: sub}
	case holdsSchemas:
		return sub
	case kind == jsonv.Bool:
		return ir.Basic(reflect.Bool)
	case kind == jsonv.Number:
		return ir.PointerTo(ir.Basic(reflect.Float64))
	case kind == jsonv.Array:
		return adapter.ArrayType
	case kind == jsonv.Object:
		return adapter.ObjectType
	}
	return ir.Basic(reflect.String)
}

// pointer returns a *Schema that holds n.
func (c codec) pointer(n *jsonv.Node) eval.Value { return c.NewPtr(c.decode(n)) }

func object(pairs ...string) *jsonv.Node {
	n := jsonv.NewObject()
	for i := 0; i < len(pairs); i += 2 {
		n.Set(pairs[i], jsonv.NewString(pairs[i+1]))
	}
	return n
}
