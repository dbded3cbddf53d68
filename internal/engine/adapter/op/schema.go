package op

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/opspec/opschema"
	"github.com/opvet/opvet/model"
)

var schemaPointer = ir.PointerTo(adapter.StructType(library.JSONSchema, "Schema"))

// infer works out the schemas. Like the library, it waits for the first use, because a patch may read
// variables that are filled after the operation is declared.
func (o *operation) infer() {
	if o.inferred {
		return
	}
	o.inferred = true
	o.inferInput()
	if o.out.IsAny() {
		return
	}
	o.Tool.Output, o.Tool.Result = new(jsonv.Node), o.out
	if result, ok := o.schema(o.out, opschema.Result); ok {
		o.Tool.Output = o.node(result.Published())
	}
}

// inferInput leaves the input unknown, and o.input nil, if it has a defect that makes the library refuse it.
func (o *operation) inferInput() {
	l, patch := o.lib, o.lib.Field(o.spec, "InputSchema", nil)
	input, ok := o.schema(o.in, opschema.Input)
	if !ok || input.Unknown {
		l.Callback(patch)
	}
	if !ok {
		return
	}
	published := o.node(input.Published())
	o.dynamicEnums = slices.DeleteFunc(published.Unresolved(), func(pointer string) bool { return !strings.HasSuffix(pointer, "/enum") })
	if patch != (eval.Nil{}) && !input.Unknown {
		pointer := l.Decode(o.node(input.Unpublished()), schemaPointer)
		l.Call(patch, 0, pointer)
		patched := l.Locate(l.JSON(pointer), o.Tool.At)
		if kind := patched.Get("type"); kind.Known() && kind.Str() != "object" || kind == nil && patched.Kind != jsonv.Unknown && !patched.Open {
			o.record(opschema.NoObject(o.label()))
			return
		}
		input = opschema.ReadPatch(patched.Value(), input).Schema
		published = publish(patched, o.node(input.Published()))
	}
	// What is not known of a patch, such as some values of an enum, may be what a default fits.
	if patch != (eval.Nil{}) && !published.Known() || o.record(input.BadDefaults(o.label())) {
		o.input, o.Tool.Input = input, published
	}
}

// schema infers one schema and records its defects. It reports whether the library would accept it.
func (o *operation) schema(t *ir.Type, role opschema.Role) (*opschema.Schema, bool) {
	s, defects := opschema.Infer(sourceTypes{o.lib}, sourceType{t, o.Tool.At.Decl}, role, o.label())
	return s, o.record(defects)
}

// record adds defects to the model, and reports whether the schema is usable in spite of them.
func (o *operation) record(defects opschema.Defects) bool {
	for _, d := range defects {
		place := o.Tool.Place
		if at, _ := d.Origin.(ir.Loc); at.Valid() {
			place.At = at
		}
		o.Defects = append(o.Defects, model.Defect{Kind: d.Kind, Message: d.Message, Place: place})
	}
	return defects.Err() == nil
}

// node turns a schema's document into the model's JSON, and notes which field each part comes from.
func (o *operation) node(document any) *jsonv.Node {
	var convert func(value any, at ir.Loc) *jsonv.Node
	convert = func(value any, at ir.Loc) *jsonv.Node {
		members, ok := value.(opschema.Document)
		if !ok {
			return o.lib.Locate(jsonv.Of(value), at) // which is unknown for opschema.Unknown
		}
		object := jsonv.NewObject()
		for _, m := range members {
			inner := at
			if field, _ := m.Origin.(ir.Loc); field.Valid() {
				inner = field
			}
			object.Members = append(object.Members, jsonv.Member{Key: m.Key, Value: convert(m.Value, inner)})
		}
		return o.lib.Locate(object, at)
	}
	return convert(document, o.Tool.At)
}

// publish gives a patched schema the form in which the library publishes it. That is already in published,
// but only patched says where its parts are written and which of them are unknown.
func publish(patched, published *jsonv.Node) *jsonv.Node {
	switch {
	case published == nil:
	case patched.Is(jsonv.Bool):
		return published
	case patched.Is(jsonv.Array) && len(patched.Items) == len(published.Items):
		for i, item := range patched.Items {
			patched.Items[i] = publish(item, published.Items[i])
		}
	case patched.Is(jsonv.Object):
		if patched.Get("default").Known() && published.Get("default") == nil { // it is a secret
			patched.Delete("default")
		}
		if properties := published.Get("properties"); properties != nil && patched.Get("properties") == nil && !patched.Open {
			patched.Set("properties", properties)
		}
		for i, m := range patched.Members {
			patched.Members[i].Value = publish(m.Value, published.Get(m.Key))
		}
		position := map[string]int{}
		for i, m := range published.Members {
			position[m.Key] = i - len(published.Members) // before the members that are unknown
		}
		slices.SortStableFunc(patched.Members, func(a, b jsonv.Member) int { return position[a.Key] - position[b.Key] })
		patched.Unordered = false
	}
	return patched
}

// dynamicPart names what a projection needs to know of the operation and cannot, or returns "".
func (o *operation) dynamicPart() string {
	// Prose decides nothing about a flag, and a type is free to work out its enum at run time.
	pointers := slices.DeleteFunc(o.Tool.Input.Unresolved(), func(pointer string) bool {
		return model.Prose(pointer) || slices.Contains(o.dynamicEnums, pointer)
	})
	switch {
	case !o.Tool.Name.Known:
		return "name"
	case !o.readOnly.Known():
		return "MCP.ReadOnly"
	case len(pointers) == 0:
		return ""
	case pointers[0] == "":
		return "input schema"
	}
	return "input schema at " + pointers[0]
}
