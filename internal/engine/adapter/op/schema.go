package op

import (
	"fmt"
	"slices"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/reflector"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
	"github.com/opvet/opvet/internal/opspec/optag"
	"github.com/opvet/opvet/internal/opspec/shape"
	"github.com/opvet/opvet/model"
)

var schemaPointer = ir.PointerTo(adapter.StructType(library.JSONSchema, "Schema"))

// schema follows the first two steps that the documentation of package op states.
// After a fault it returns an unknown schema and false.
func (o *operation) schema(role string, t *ir.Type) (*jsonv.Node, bool) {
	l, tagsFit := o.lib, true
	n, ok := reflector.Google(l.Env, t.Base(), reflector.GoogleOptions{
		Place: o.Tool.Place, Failure: "the operation cannot be served or run",
		Field: func(f adapter.Field, property *jsonv.Node, required bool) bool {
			if fault := l.applyTags(f, property); fault != nil {
				tagsFit = false
				o.Defects = append(o.Defects, model.Defect{
					Kind: model.BadTag, Place: model.Place{At: f.At, Trace: o.Tool.Trace},
					Message: fmt.Sprintf("in the %s of operation %q, field %s: %s", role, o.label(), f.Name, fault.Message),
				})
			}
			return required
		},
	})
	if !ok || !tagsFit {
		return new(jsonv.Node), false
	}
	return n, true
}

func (l *lib) applyTags(f adapter.Field, property *jsonv.Node) *optag.Fault {
	if property.Is(jsonv.Unknown) || property.Get("items").Is(jsonv.Unknown) {
		*property = jsonv.Node{}
		return nil
	}
	keywords, fault := optag.Read(string(f.Tag), tagType(property))
	for _, k := range keywords {
		target := property
		if k.Items {
			target = property.Get("items")
		}
		target.Set(k.Name, l.Locate(jsonv.Of(k.Value), f.At))
	}
	return fault
}

func tagType(s *jsonv.Node) optag.Type {
	var t optag.Type
	for _, name := range schema.Types(s) {
		if name == "null" {
			t.Nullable = true
		} else {
			t.Name = name
		}
	}
	if items := s.Get("items"); items != nil {
		t.Items = new(tagType(items))
	}
	return t
}

// patch runs Spec.InputSchema. The struct's fields keep their order, and new properties follow by name.
func (o *operation) patch(input *jsonv.Node) *jsonv.Node {
	l := o.lib
	patch := l.Field(o.spec, "InputSchema", nil)
	if patch == (eval.Nil{}) || input.Is(jsonv.Unknown) {
		l.Float(patch)
		return input
	}
	ptr := l.Decode(input, schemaPointer)
	l.Call(patch, 0, ptr)
	patched := l.Locate(l.JSON(ptr), o.Tool.At)
	if properties := patched.Get("properties"); properties.Is(jsonv.Object) {
		members := map[string]jsonv.Member{}
		for _, m := range properties.Members {
			members[m.Key] = m
		}
		for i, key := range shape.Order(members, keysOf(input)) {
			properties.Members[i] = members[key]
		}
		properties.Unordered = false
	}
	return patched
}

func keysOf(input *jsonv.Node) (keys []string) {
	for _, m := range input.Get("properties").Fields() {
		keys = append(keys, m.Key)
	}
	return keys
}

// unknownPart names what a projection needs to know of the operation and cannot, or returns "".
func (o *operation) unknownPart() string {
	// Prose decides nothing about a flag.
	pointers := slices.DeleteFunc(o.Tool.Input.Unresolved(), model.Prose)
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
