package reflector

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/stdlib"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

// InvopopOptions are the settings of invopop/jsonschema's Reflector.
type InvopopOptions struct {
	model.Place
	Inline, Expanded, Anonymous, AllowAdditional, RequiredFromTags bool
	// Mapper, if set, gives the schema that the caller has for a type, or nil.
	Mapper func(*ir.Type) *jsonv.Node
	// Comments is set when descriptions may come from Go comments.
	Comments bool
}

type invopop struct {
	walker
	InvopopOptions
	defs   *jsonv.Node
	mapped map[*jsonv.Node]bool
	failed bool
}

// Invopop returns the schema that invopop/jsonschema infers for t.
func Invopop(env *adapter.Env, t *ir.Type, options InvopopOptions) *jsonv.Node {
	r := &invopop{walker: walker{Env: env, place: options.Place}, InvopopOptions: options, defs: jsonv.NewObject(), mapped: map[*jsonv.Node]bool{}}
	t = t.Base()
	n := r.schema(t)
	if own := r.defs.Get(t.ShortName()); r.Expanded && own != nil && !r.Inline {
		n = own
		r.defs.Delete(t.ShortName())
	}
	if r.failed || n.Kind == jsonv.Unknown {
		return new(jsonv.Node)
	}
	if !r.Anonymous {
		n.Set("$id", new(jsonv.Node))
	}
	n.Set("$schema", jsonv.NewString("https://json-schema.org/draft/2020-12/schema"))
	if len(r.defs.Members) > 0 {
		n.Set("$defs", r.defs)
	}
	return env.Locate(n, options.At)
}

// fail records why the reflector does not return.
func (r *invopop) fail(kind model.ObservationKind, t *ir.Type, effect string) *jsonv.Node {
	r.failed = true
	r.Observe(r.placed(model.Observation{Kind: kind, Type: t.String(), Effect: effect}))
	return new(jsonv.Node)
}

func (r *invopop) schema(t *ir.Type) *jsonv.Node {
	t = t.Base()
	ref := object("$ref", "#/$defs/"+t.ShortName())
	if t.Name != "" && r.defs.Get(t.ShortName()) != nil {
		return ref
	}
	has := func(method string) bool { return r.HasMethod(t, method, true) }
	if r.Mapper != nil {
		if n := r.Mapper(t); n != nil {
			r.mapped[n] = true
			return n
		}
	}
	n := jsonv.NewObject()
	switch shape, _ := r.Shape(t); {
	case has("JSONSchemaAlias") || has("JSONSchemaExtend") || has("JSONSchemaProperty") || has("GetFieldDocString") || has("EnumDescriptor"):
		return new(jsonv.Node)
	case has("JSONSchema"):
		n = r.JSON(r.Call(r.Method(&eval.Box{Type: t, Value: eval.Zero(t)}, "JSONSchema"), 1)).Clone()
	case t.Name == "net.IP":
		return object("type", "string", "format", "ipv4")
	case t.Name == "time.Time":
		return object("type", "string", "format", "date-time")
	case t.Name == "net/url.URL":
		return object("type", "string", "format", "uri")
	case t.Name == "encoding/json.RawMessage" || t.Kind == reflect.Interface:
		return n
	case scalar(t.Kind) != nil:
		return scalar(t.Kind)
	case shape == nil || t.Kind == reflect.Invalid || t.Kind == reflect.Pointer || len(t.Args) > 0 && !r.Inline:
		return new(jsonv.Node)
	case t.Name != "" && slices.ContainsFunc(r.active, t.Identical):
		return r.fail(model.RecursiveType, t, "with DoNotReference it overflows the stack")
	default:
		if r.count++; r.tooLarge() {
			return new(jsonv.Node)
		}
		r.define(t, n)
		r.active = append(r.active, t)
		r.composite(t, shape, n)
		r.active = r.active[:len(r.active)-1]
	}
	if r.define(t, n) {
		return ref
	}
	return n
}

// define lists a named type's schema under $defs, unless schemas are inlined.
func (r *invopop) define(t *ir.Type, n *jsonv.Node) bool {
	if t.Name == "" || r.Inline {
		return false
	}
	r.defs.Set(t.ShortName(), n)
	return true
}

// sub returns the schema of t as it is written inside another.
func (r *invopop) sub(t *ir.Type) *jsonv.Node { return r.spelt(r.schema(t)) }

func (r *invopop) spelt(n *jsonv.Node) *jsonv.Node {
	if r.mapped[n] {
		return n
	}
	return orTrue(n)
}

func (r *invopop) composite(t, shape *ir.Type, n *jsonv.Node) {
	n.Set("type", jsonv.NewString("object"))
	switch {
	case t.Kind == reflect.Struct:
		r.structure(t, n)
	case t.Kind == reflect.Slice && shape.Elem.Identical(ir.Basic(reflect.Uint8)):
		n.Members = object("type", "string", "contentEncoding", "base64").Members
	case t.Kind == reflect.Slice || t.Kind == reflect.Array:
		n.Set("type", jsonv.NewString("array"))
		n.Set("items", r.sub(shape.Elem))
		fixLength(n, shape)
	case t.Kind != reflect.Map:
		r.fail(model.UnsupportedType, t, "it panics")
	case shape.Key.Kind >= reflect.Int && shape.Key.Kind <= reflect.Int64:
		n.Set("patternProperties", jsonv.NewObject(jsonv.Member{Key: "^[0-9]+$", Value: r.sub(shape.Elem)}))
		n.Set("additionalProperties", jsonv.NewBool(false))
	case shape.Elem.Kind != reflect.Interface:
		n.Set("additionalProperties", r.sub(shape.Elem))
	}
}

func flattened(f adapter.Field) bool {
	return f.EmbedsStruct() && !f.Named || slices.Contains(strings.Split(f.Tag.Get("json"), ",")[1:], "inline")
}

func (r *invopop) structure(t *ir.Type, n *jsonv.Node) {
	omitted := func(f adapter.Field) bool {
		return f.Key == "-" || strings.Split(f.Tag.Get("jsonschema"), ",")[0] == "-"
	}
	fields, complete := r.Fields(t, cmp.Or(r.field.At.Decl, r.place.At.Decl), func(f adapter.Field) bool { return flattened(f) && !omitted(f) })
	properties, required := &jsonv.Node{Kind: jsonv.Object, Open: !complete}, &jsonv.Node{Kind: jsonv.Array, Open: !complete}
	n.Set("properties", properties)
	if !r.AllowAdditional {
		n.Set("additionalProperties", jsonv.NewBool(false))
	}
	taken := map[string]adapter.Field{}
	for _, f := range fields {
		if omitted(f) || flattened(f) {
			properties.Open = properties.Open || flattened(f) && !f.EmbedsStruct()
			continue
		}
		r.inField(f, func() {
			words := strings.Split(f.Tag.Get("jsonschema"), ",")
			omitempty := slices.Contains(strings.Split(f.Tag.Get("json"), ","), "omitempty") || f.Optional && !r.Before(library.Invopop, "v0.14.0")
			isRequired := !r.RequiredFromTags && !omitempty || slices.Contains(words, "required")
			property := r.schema(f.Type)
			if property.Is(jsonv.Object) {
				r.readTags(f, property, n, isRequired)
			}
			if property = r.spelt(property); slices.Contains(words, "nullable") {
				property = jsonv.NewObject(jsonv.Member{Key: "oneOf", Value: jsonv.NewArray(property, object("type", "null"))})
			}
			// A field that hides an embedded one that comes before it is right in both the schema and JSON.
			if first, again := taken[f.Key]; again && len(first.Under) <= len(f.Under) && (first.Name != f.Name || !first.Type.Identical(f.Type)) {
				r.duplicate(n, first, f)
			}
			taken[f.Key] = f
			properties.Set(f.Key, r.Locate(property, f.At))
			if isRequired && !slices.Contains(required.Strings(), f.Key) {
				required.Items = append(required.Items, r.Locate(jsonv.NewString(f.Key), f.At))
			}
		})
	}
	if len(required.Items) > 0 || !complete {
		n.Set("required", required)
	}
}

// invopopLibrary is the package itself.
type invopopLibrary struct{ codec }

func (l invopopLibrary) Var(name string) eval.Value {
	if name == "TrueSchema" || name == "FalseSchema" {
		return l.pointer(jsonv.NewBool(name == "TrueSchema"))
	}
	return nil
}

func (l invopopLibrary) Func(name string) eval.Intrinsic {
	switch name {
	case "NewProperties":
		return newOrderedMap
	case "Schema.MarshalJSON":
		return l.marshal
	case "Reflect", "ReflectFromType", "Reflector.Reflect", "Reflector.ReflectFromType":
		return func(c *eval.Call) eval.Value {
			var reflector eval.Value = eval.Nil{}
			if len(c.Args) == 2 {
				reflector = c.Load(c.Args[0])
			}
			return c.Each(c.Args[len(c.Args)-1], func(v eval.Value) eval.Value {
				options, known := l.options(reflector)
				switch v := v.(type) {
				case *eval.Box:
					if known {
						return l.pointer(Invopop(l.Env, v.Type, options))
					}
				case *stdlib.Type:
					if known {
						return l.pointer(Invopop(l.Env, v.Type, options))
					}
				}
				return eval.Lost()
			})
		}
	}
	return nil
}

// options reads a Reflector, and reports whether the model covers all that it sets.
func (l invopopLibrary) options(reflector eval.Value) (options InvopopOptions, known bool) {
	known = true
	flag := func(name string) bool {
		holds, decided := l.Decide(l.Truth(l.Field(reflector, name, ir.Basic(reflect.Bool))))
		known = known && decided
		return holds
	}
	set := func(name string) bool {
		v := l.Field(reflector, name, nil)
		return v != eval.Nil{} && !l.Name(v).Is("")
	}
	options = InvopopOptions{
		Place: model.Place{At: l.Here().Site(), Trace: l.Trace}, Inline: flag("DoNotReference"), Expanded: flag("ExpandedStruct"),
		Anonymous: flag("Anonymous"), AllowAdditional: flag("AllowAdditionalProperties"), RequiredFromTags: flag("RequiredFromJSONSchemaTags"),
		Comments: set("CommentMap") || set("LookupComment"),
	}
	if set("Mapper") {
		options.Mapper = func(t *ir.Type) *jsonv.Node {
			if v := l.Call(l.Field(reflector, "Mapper", nil), 1, stdlib.TypeOf(l.Env, t)); v != (eval.Nil{}) {
				return l.JSON(v).Clone()
			}
			return nil
		}
	}
	unmodelled := flag("AssignAnchor") || slices.ContainsFunc([]string{"FieldNameTag", "IgnoredTypes", "Lookup", "Namer", "KeyNamer", "AdditionalFields"}, set)
	return options, known && !unmodelled
}
