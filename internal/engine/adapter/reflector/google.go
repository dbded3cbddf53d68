package reflector

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/stdlib"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

// GoogleOptions say how google/jsonschema-go is called, and what its caller adds to it.
type GoogleOptions struct {
	// Place is the call, where observations go that have no field of the program's to sit on.
	model.Place
	// Failure is what happens when the inference returns an error.
	Failure       string
	IgnoreInvalid bool
	// Addressable is set when values of the type are encoded through a pointer.
	Addressable bool
	Tags        TagStyle
	// AsEncodingJSON is set when the caller corrects the fields to those that encoding/json uses.
	AsEncodingJSON bool
	// Override, if set, gives the schema that the caller has for a type, or nil.
	Override func(*ir.Type) *jsonv.Node
	// Field, if set, may change the schema of each field, and returns whether the field is required.
	Field func(f adapter.Field, schema *jsonv.Node, required bool) bool
}

type google struct {
	walker
	GoogleOptions
	failed bool
	// addressable is set where encoding/json can call the methods that a value has on its pointer.
	addressable bool
	// With EnumTags, hasOptions is set once a tag begins with an option, and disabling is the first text that forbids that.
	hasOptions bool
	disabling  *tagText
}

// tagText is a part of a field's tag.
type tagText struct {
	field adapter.Field
	text  string
}

// Google returns the schema that google/jsonschema-go infers for t. If the inference fails,
// it records why, and returns an unknown schema and false.
func Google(env *adapter.Env, t *ir.Type, options GoogleOptions) (*jsonv.Node, bool) {
	g := &google{walker: walker{Env: env, place: options.Place}, GoogleOptions: options, addressable: options.Addressable}
	n := g.schema(t)
	if g.hasOptions && g.disabling != nil && !g.failed {
		g.field = g.disabling.field
		g.fail(model.Observation{Kind: model.DisablingOption, Detail: g.disabling.text})
	}
	if g.failed || n == nil {
		return new(jsonv.Node), !g.failed
	}
	return env.Locate(n, options.At), true
}

func (g *google) before(version string) bool { return g.Before(library.JSONSchema, version) }

// fail records why the inference returns an error.
func (g *google) fail(o model.Observation) *jsonv.Node {
	g.failed, o.Effect = true, g.Failure
	g.Observe(g.placed(o))
	return new(jsonv.Node)
}

// schema returns nil for a type that is left out.
func (g *google) schema(t *ir.Type) *jsonv.Node {
	nullable, addressable := t != t.Base(), g.addressable
	t, g.addressable = t.Base(), addressable || nullable
	defer func() { g.addressable = addressable }()
	if t.Name != "" {
		if slices.ContainsFunc(g.active, t.Identical) {
			return g.fail(model.Observation{Kind: model.RecursiveType, Type: t.String()})
		}
		g.active = append(g.active, t)
		defer func() { g.active = g.active[:len(g.active)-1] }()
	}
	n := g.fixed(t)
	if n == nil {
		if n = g.byKind(t); n == nil {
			return nil
		}
		g.checkEncoding(t, n)
	} else {
		if t.Name == "math/big.Int" && (g.Override == nil || g.Override(t) == nil) {
			g.flaw(n, always, model.Observation{Kind: model.OtherEncoding, Type: t.String(), Detail: "a number", SchemaType: describe(n)})
		}
		if g.before("v0.4.0") {
			return n
		}
	}
	if kind := n.Get("type"); nullable && kind.Is(jsonv.String) {
		n.Set("type", jsonv.NewStrings("null", kind.Text))
	}
	return n
}

// fixed returns the schema of a type that is not inferred from its structure, or nil.
func (g *google) fixed(t *ir.Type) *jsonv.Node {
	if g.Override != nil {
		if n := g.Override(t); n != nil {
			return n.Clone()
		}
	}
	switch t.Name {
	case "time.Time", "log/slog.Level", "math/big.Int", "math/big.Rat", "math/big.Float":
		return object("type", "string")
	}
	return nil
}

var bounds = map[reflect.Kind][2]string{
	reflect.Int8: {"-128", "127"}, reflect.Int16: {"-32768", "32767"}, reflect.Int32: {"-2147483648", "2147483647"},
	reflect.Uint8: {"0", "255"}, reflect.Uint16: {"0", "65535"}, reflect.Uint32: {"0", "4294967295"},
	reflect.Uint: {"0"}, reflect.Uint64: {"0"}, reflect.Uintptr: {"0"},
}

// scalar returns the schema of a boolean, a number or a string, or nil.
func scalar(kind reflect.Kind) *jsonv.Node {
	switch {
	case kind == reflect.Bool:
		return object("type", "boolean")
	case kind >= reflect.Int && kind <= reflect.Uintptr:
		return object("type", "integer")
	case kind == reflect.Float32 || kind == reflect.Float64:
		return object("type", "number")
	case kind == reflect.String:
		return object("type", "string")
	}
	return nil
}

func (g *google) byKind(t *ir.Type) *jsonv.Node {
	if n := scalar(t.Kind); n != nil {
		for i, keyword := range []string{"minimum", "maximum"} {
			if bound := bounds[t.Kind][i]; bound != "" && !g.before("v0.4.0") {
				n.Set(keyword, jsonv.NewNumber(bound))
			}
		}
		return n
	}
	if t.Kind == reflect.Interface {
		return jsonv.NewObject()
	}
	shape, _ := g.Shape(t)
	if g.count++; shape == nil || t.Kind == reflect.Invalid || t.Kind == reflect.Pointer || g.tooLarge() {
		return new(jsonv.Node)
	}
	switch t.Kind {
	case reflect.Struct:
		return g.structure(t)
	case reflect.Slice, reflect.Array:
		return g.container(shape, "array", "items")
	case reflect.Map:
		key := shape.Key
		if key.Kind == reflect.String || key.Kind == reflect.Invalid || key.Kind == reflect.Interface ||
			g.HasMethod(key.Base(), "MarshalText", key.Kind != reflect.Pointer) && !g.before("v0.4.2") {
			return g.container(shape, "object", "additionalProperties")
		}
	}
	if g.IgnoreInvalid {
		return nil
	}
	return g.fail(model.Observation{Kind: model.UnsupportedType, Type: t.String()})
}

func (g *google) container(shape *ir.Type, kind, keyword string) *jsonv.Node {
	g.addressable = shape.Kind == reflect.Slice || g.addressable && shape.Kind == reflect.Array
	elem := g.schema(shape.Elem)
	if elem == nil {
		return nil
	}
	n := object("type", kind)
	n.Set(keyword, orTrue(elem))
	if shape.Kind == reflect.Slice && !g.before("v0.4.0") {
		n.Set("type", jsonv.NewStrings("null", kind))
	}
	fixLength(n, shape)
	return n
}

func fixLength(n *jsonv.Node, shape *ir.Type) {
	if shape.Kind == reflect.Array {
		n.Set("minItems", jsonv.NewNumber(strconv.Itoa(int(shape.N))))
		n.Set("maxItems", n.Get("minItems"))
	}
}

// orTrue spells the empty schema as both libraries do.
func orTrue(n *jsonv.Node) *jsonv.Node {
	if n.Is(jsonv.Object) && len(n.Members) == 0 && !n.Open {
		return jsonv.NewBool(true)
	}
	return n
}

// checkEncoding flags a type whose JSON form is not what its structure suggests.
func (g *google) checkEncoding(t *ir.Type, n *jsonv.Node) {
	shape, _ := g.Shape(t)
	contradiction := func(use adapter.Use, form string) {
		g.flaw(n, use, model.Observation{Kind: model.OtherEncoding, Type: t.String(), Detail: form, SchemaType: describe(n)})
	}
	asText := func(verb string) bool {
		return g.HasMethod(t, verb+"Text", verb == "Marshal" && !g.addressable) && !g.HasMethod(t, verb+"JSON", false)
	}
	switch {
	case t.Name == "encoding/json.Number" && !g.field.Quoted:
		contradiction(adapter.AsOutput, "a number")
	case shape == nil || t.Kind == reflect.String:
	case t.Name == "encoding/json.RawMessage":
		contradiction(always, "any value")
	case asText("Marshal") && asText("Unmarshal"):
		contradiction(always, "a string")
	case asText("Marshal"):
		contradiction(adapter.AsOutput, "a string")
	case asText("Unmarshal") && g.HasMethod(t, "MarshalText", false):
		contradiction(adapter.AsInput, "a string")
	case shape.Kind == reflect.Slice && shape.Elem.Identical(ir.Basic(reflect.Uint8)) && !g.Marshals(t):
		contradiction(adapter.AsOutput, "a base64 string")
	}
}

func describe(n *jsonv.Node) string {
	names := n.Get("type").Strings()
	if len(names) == 0 {
		return n.Get("type").Str()
	}
	return names[len(names)-1]
}

func (g *google) fields(t *ir.Type) (fields []adapter.Field, complete bool) {
	if g.AsEncodingJSON {
		return g.JSONFields(t, g.field.At.Decl)
	}
	all, complete := g.Fields(t, cmp.Or(g.field.At.Decl, g.place.At.Decl), func(adapter.Field) bool { return true })
	return adapter.Dominant(all, func(f adapter.Field) string { return f.Name }, func(adapter.Field) bool { return true }), complete
}

func (g *google) structure(t *ir.Type) *jsonv.Node {
	fields, complete := g.fields(t)
	properties, required := &jsonv.Node{Kind: jsonv.Object, Open: !complete}, &jsonv.Node{Kind: jsonv.Array, Open: !complete}
	n := object("type", "object")
	taken := map[string]adapter.Field{}
	for _, f := range fields {
		g.inField(f, func() {
			if f.Embedded && !g.AsEncodingJSON {
				g.checkEmbedded(t, f, n, properties)
				return
			}
			if f.Skipped {
				return
			}
			property := g.schema(f.Type)
			if property == nil {
				return
			}
			property = g.readTags(f, property)
			isRequired := !f.Optional
			if g.Field != nil {
				isRequired = g.Field(f, property, isRequired)
			}
			if first, again := taken[f.Key]; again {
				g.duplicate(n, first, f)
			} else if isRequired {
				required.Items = append(required.Items, g.Locate(jsonv.NewString(f.Key), f.At))
			}
			taken[f.Key] = f
			properties.Set(f.Key, g.Locate(orTrue(property), f.At))
		})
	}
	if shape, _ := g.Shape(t); !complete || len(properties.Members) > 0 || len(shape.Fields)+int(shape.N) > 0 && !g.before("v0.4.2") {
		n.Set("properties", properties)
	}
	if len(required.Items) > 0 || !complete {
		n.Set("required", required)
	}
	n.Set("additionalProperties", jsonv.NewBool(false))
	return n
}

// checkEmbedded flags an embedded field of the struct t that the reflector and encoding/json treat differently.
func (g *google) checkEmbedded(t *ir.Type, f adapter.Field, n, properties *jsonv.Node) {
	if g.Override != nil && g.Override(f.Type) != nil {
		properties.Open = true
		return
	}
	if g.fixed(f.Type) != nil && !g.before("v0.4.0") {
		g.fail(model.Observation{Kind: model.ScalarEmbedding, Field: f.Name, Type: f.Type.String()})
		return
	}
	if kind := f.Type.Base().Kind; kind != reflect.Struct && kind != reflect.Invalid && f.Exported() && !f.Skipped && !g.Marshals(t) &&
		!slices.ContainsFunc(f.Under, func(outer adapter.Field) bool { return outer.Named || outer.Skipped }) {
		g.flaw(n, adapter.AsOutput, model.Observation{Kind: model.UnlistedEmbedding, Field: f.Name, Key: f.Key})
	}
	if !f.Named || !f.EmbedsStruct() {
		return
	}
	inner, _ := g.JSONFields(f.Type.Base(), nil)
	switch {
	case len(inner) == 0:
	case !f.Skipped:
		g.flaw(n, always, model.Observation{Kind: model.NestedEmbedding, Field: f.Name, Key: f.Key})
	case slices.ContainsFunc(inner, func(f adapter.Field) bool { return !f.Optional }):
		g.flaw(n, always, model.Observation{Kind: model.SkippedEmbedding, Field: f.Name})
	}
}

func googleFuncs(c codec) adapter.Funcs {
	infer := func(call *eval.Call, t *ir.Type, options eval.Value) eval.Value {
		opts := GoogleOptions{Place: c.Here(), Failure: "the inference returns an error"}
		opts.At = opts.Site()
		if options != (eval.Nil{}) {
			options = call.Load(options)
			ignore, decided := call.Decide(call.Truth(call.Field(options, "IgnoreInvalidTypes", ir.Basic(reflect.Bool))))
			overrides := call.Field(options, "TypeSchemas", nil)
			if mp, ok := overrides.(*eval.Map); !decided || overrides != (eval.Nil{}) && (!ok || mp.Open) {
				return call.Lost()
			}
			opts.IgnoreInvalid, opts.Override = ignore, func(t *ir.Type) *jsonv.Node {
				if v, _ := call.Lookup(overrides, stdlib.TypeKey(t), eval.Nil{}, ir.Loc{}); v != (eval.Nil{}) {
					return c.JSON(v)
				}
				return nil
			}
		}
		if n, _ := Google(c.Env, t, opts); n.Kind != jsonv.Unknown {
			return eval.Tuple{c.pointer(n), eval.Nil{}}
		}
		return call.Lost()
	}
	return adapter.Funcs{
		"For": func(call *eval.Call) eval.Value { return infer(call, call.Types[0], append(call.Args, eval.Nil{})[0]) },
		"ForType": func(call *eval.Call) eval.Value {
			if t, ok := call.Args[0].(*stdlib.Type); ok {
				return infer(call, t.Type, call.Args[1])
			}
			return call.Lost()
		},
		"Ptr":                 func(call *eval.Call) eval.Value { return call.NewPtr(call.Args[0]) },
		"Schema.CloneSchemas": func(call *eval.Call) eval.Value { return c.pointer(c.JSON(call.Args[0])) },
		"Schema.Resolve":      (*eval.Call).Lost,
		"Schema.String":       (*eval.Call).Lost,
		"Schema.MarshalJSON":  c.marshal,
		"Schema.UnmarshalJSON": func(call *eval.Call) eval.Value {
			c.Unmarshal(call.Args[1], &eval.Box{Type: ir.PointerTo(c.of), Value: call.Args[0]})
			return call.Lost()
		},
	}
}

func (c codec) marshal(call *eval.Call) eval.Value {
	return eval.Tuple{&adapter.Doc{Node: c.JSON(call.Args[0])}, eval.Nil{}}
}
