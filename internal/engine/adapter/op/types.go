package op

import (
	"cmp"
	"go/token"
	"reflect"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/opspec/opschema"
)

// sourceType is a type of the program's source.
type sourceType struct {
	*ir.Type
	// within is the declaration that spells the type out, if it has no name. The positions of its fields are in that file.
	within *ir.Decl
}

// sourceTypes is the source's types as an opschema.TypeSystem. The Origin of a field is its ir.Loc.
type sourceTypes struct{ *lib }

func (s sourceTypes) Describe(t sourceType) opschema.Type[sourceType] {
	about := opschema.Type[sourceType]{Kind: t.Kind}
	if t.Name != "" {
		has := func(method string) bool { return s.HasMethod(t.Type, method, false) }
		about.Pkg, about.Name = t.PkgPath(), t.ShortName()
		about.Methods = opschema.Methods{
			MarshalText: has("MarshalText"), UnmarshalText: has("UnmarshalText"),
			MarshalJSON: has("MarshalJSON"), UnmarshalJSON: has("UnmarshalJSON"), Enum: has("Enum"),
		}
	}
	underlying, decl := s.Shape(t.Type)
	if underlying == nil {
		if t.Kind != reflect.Interface { // even a number may have methods that change its schema
			about.Kind = reflect.Invalid
		}
		return about
	}
	decl = cmp.Or(decl, t.within)
	about.Elem, about.Key, about.Len = sourceType{underlying.Elem, decl}, sourceType{underlying.Key, decl}, int(underlying.N)
	if t.Kind == reflect.Struct {
		about.Len = len(underlying.Fields)
	}
	return about
}

func (s sourceTypes) Field(t sourceType, i int) opschema.Field[sourceType] {
	underlying, decl := s.Shape(t.Type)
	decl = cmp.Or(decl, t.within)
	f := underlying.Fields[i]
	return opschema.Field[sourceType]{
		Name: f.Name, Type: sourceType{f.Type, decl}, Tag: f.Tag, Exported: token.IsExported(f.Name), Embedded: f.Embedded,
		Index: []int{i}, Origin: ir.Loc{Decl: decl, Pos: f.Pos},
	}
}

func (s sourceTypes) Enum(t sourceType) ([]any, error) {
	method := s.Method(s.pointerTo(t.Type, eval.Zero(t.Type)), "Enum")
	signature, _ := s.Signature(method)
	if signature == nil || len(signature.Results) != 1 {
		return nil, opschema.ErrUnknown
	}
	list, _ := s.Shape(signature.Results[0])
	items, exact := s.Exact(s.Call(method, 1))
	if list == nil || !exact {
		return nil, opschema.ErrUnknown
	}
	values := make([]any, len(items))
	for i, item := range items {
		value := s.encode(item, list.Elem)
		if !value.Known() {
			return nil, opschema.ErrUnknown
		}
		values[i] = value.Value()
	}
	return values, nil
}

func (sourceTypes) Identical(a, b sourceType) bool { return a.Identical(b.Type) }

func (sourceTypes) String(t sourceType) string { return t.String() }

// encode returns the JSON form of v, whose type t may be nil. Unlike Env.JSON, it runs the MarshalText method
// of v's own type, which is how an enum of numbers gets its names.
func (l *lib) encode(v eval.Value, t *ir.Type) *jsonv.Node {
	if box, ok := v.(*eval.Box); ok {
		v, t = box.Value, box.Type
	}
	if t == nil || !l.HasMethod(t, "MarshalText", false) || l.HasMethod(t, "MarshalJSON", false) {
		return l.NewEncoder().Value(v, t)
	}
	if results, ok := l.Call(l.Method(l.pointerTo(t, v), "MarshalText"), 2).(eval.Tuple); ok {
		if text, ok := eval.Text(l.Narrow(results[0])); ok {
			return jsonv.NewString(text.Text)
		}
	}
	return new(jsonv.Node)
}

// pointerTo returns a pointer to v in an interface, which has the methods of both kinds of receiver.
func (l *lib) pointerTo(t *ir.Type, v eval.Value) eval.Value {
	return &eval.Box{Type: ir.PointerTo(t), Value: l.NewPtr(v)}
}
