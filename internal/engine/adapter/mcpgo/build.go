package mcpgo

import (
	"reflect"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/reflector"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

// keywords are the property options that store their argument under one keyword.
var keywords = map[string]string{
	"Description": "description", "Title": "title", "Enum": "enum", "Pattern": "pattern",
	"DefaultString": "default", "DefaultNumber": "default", "DefaultBool": "default", "DefaultArray": "default",
	"MinLength": "minLength", "MaxLength": "maxLength", "Min": "minimum", "Max": "maximum", "MultipleOf": "multipleOf",
	"Properties": "properties", "AdditionalProperties": "additionalProperties", "PropertyNames": "propertyNames",
	"MinProperties": "minProperties", "MaxProperties": "maxProperties",
	"Items": "items", "MinItems": "minItems", "MaxItems": "maxItems", "UniqueItems": "uniqueItems",
}

// fields are the tool options that store their argument in one field.
var fields = map[string]string{
	"WithDescription": "Description", "WithToolTitle": "Title", "WithToolAnnotation": "Annotations",
	"WithTitleAnnotation": "Annotations.Title", "WithRawOutputSchema": "RawOutputSchema",
	"WithSchemaAdditionalProperties": "InputSchema.AdditionalProperties",
	"WithDeferLoading":               "DeferLoading", "WithToolIcons": "Icons", "WithTaskSupport": "Execution",
}

// jsonTypes are the words of WithString, WithStringItems and their like.
var jsonTypes = map[string]string{
	"String": "string", "Number": "number", "Integer": "integer", "Boolean": "boolean", "Object": "object", "Array": "array", "Any": "",
}

// option models a function that returns an option. apply gets that function's arguments and the option's operand.
func (l mcp) option(apply func(made *eval.Call, at ir.Loc, operand eval.Value)) eval.Intrinsic {
	return func(made *eval.Call) eval.Value {
		trace := l.Trace
		return &eval.Native{Holds: made.Args, Run: func(c *eval.Call) eval.Value {
			current := l.Trace
			l.Trace = trace
			apply(made, trace.At, c.Args[0])
			l.Trace = current
			return nil
		}}
	}
}

func (l mcp) builder(name string) eval.Intrinsic {
	word := strings.TrimPrefix(name, "With")
	if keyword := keywords[name]; keyword != "" {
		return l.option(func(c *eval.Call, at ir.Loc, schema eval.Value) { l.put(schema, keyword, at, c.Args[0]) })
	}
	if path := fields[name]; path != "" {
		return l.option(func(c *eval.Call, at ir.Loc, t eval.Value) { l.set(t, path, at, c.Args[0]) })
	}
	if kind, ok := jsonTypes[word]; ok {
		return l.option(func(c *eval.Call, at ir.Loc, t eval.Value) {
			l.addProperty(t, c.Args[0], l.property(kind, at, c.Args[1]))
		})
	}
	if kind, ok := jsonTypes[strings.TrimSuffix(word, "Items")]; ok {
		return l.option(func(c *eval.Call, at ir.Loc, schema eval.Value) {
			items := l.property(kind, at, c.Args[0])
			l.takeRequired(items)
			l.put(schema, "items", at, items)
		})
	}
	if hint, ok := strings.CutSuffix(word, "HintAnnotation"); ok {
		return l.option(func(c *eval.Call, at ir.Loc, t eval.Value) {
			l.set(t, "Annotations."+hint+"Hint", at, c.NewPtr(c.Args[0]))
		})
	}
	switch name {
	case "NewTool":
		return l.newTool
	case "NewToolWithRawSchema":
		return func(c *eval.Call) eval.Value {
			return l.tool(eval.Field{Name: "Name", Value: c.Args[0]}, eval.Field{Name: "Description", Value: c.Args[1]}, eval.Field{Name: "RawInputSchema", Value: c.Args[2]})
		}
	case "Required":
		return l.option(func(_ *eval.Call, at ir.Loc, schema eval.Value) { l.put(schema, "required", at, eval.Truth(true)) })
	case "WithStringEnumItems":
		return l.option(func(c *eval.Call, at ir.Loc, schema eval.Value) {
			items := l.property("string", at, eval.Nil{})
			l.put(items, "enum", at, c.Args[0])
			l.put(schema, "items", at, items)
		})
	case "WithoutDefaultAnnotations":
		return l.option(func(_ *eval.Call, at ir.Loc, t eval.Value) { l.set(t, "Annotations", at, eval.Nil{}) })
	case "WithRawInputSchema":
		return l.option(func(c *eval.Call, at ir.Loc, t eval.Value) {
			if l.set(t, "RawInputSchema", at, c.Args[0]); !l.before("v1.3.0") {
				l.set(t, "InputSchema.Type", at, eval.String(""))
			}
		})
	case "WithInputSchema", "WithCachedInputSchema", "WithCachedInputSchemaKey":
		return l.option(func(c *eval.Call, at ir.Loc, t eval.Value) {
			if n := l.infer(c.Types[0], at, "the tool is published with no properties"); n != nil {
				if !isObject(n) {
					l.AddFlaw(n, adapter.Flaw{Use: adapter.AsInput, Observation: model.Observation{
						Kind: model.NonObjectType, Place: model.Place{At: at}, Type: c.Types[0].String(), Detail: "input", Effect: demandsObject,
					}})
				}
				l.set(t, "InputSchema.Type", at, eval.String(""))
				l.set(t, "RawInputSchema", at, &adapter.Doc{Node: n})
			} else {
				l.set(t, "InputSchema.Properties", at, eval.Lost()) // so that the one fault gives one finding
			}
		})
	case "WithOutputSchema", "WithCachedOutputSchema", "WithCachedOutputSchemaKey":
		return l.option(func(c *eval.Call, at ir.Loc, t eval.Value) { l.inferOutput(t, c.Types[0], at) })
	}
	return nil
}

// put stores v under a keyword of a property's schema, as the library would: in an interface.
func (l mcp) put(schema eval.Value, keyword string, at ir.Loc, v eval.Value) {
	l.Put(schema, &eval.Const{Text: keyword, At: at}, l.Each(v, boxed))
}

func boxed(v eval.Value) eval.Value {
	t := ir.Basic(reflect.Invalid)
	switch v := v.(type) {
	case *eval.Const:
		if !v.Number {
			t = ir.Basic(reflect.String)
		}
	case eval.Bool:
		t = ir.Basic(reflect.Bool)
	case *eval.Map:
		t = adapter.ObjectType
	case *eval.Slice:
	default:
		return v
	}
	return &eval.Box{Type: t, Value: v}
}

func (l mcp) set(t eval.Value, path string, at ir.Loc, v eval.Value) {
	l.StoreField(t, strings.Split(path, "."), v, at)
}

func (l mcp) tool(fields ...eval.Field) *eval.Struct {
	s := &eval.Struct{Type: toolType, Fields: fields, At: l.Here().Site()}
	s.Tag = l.Tag(s)
	return s
}

func (l mcp) newTool(c *eval.Call) eval.Value {
	hints := &eval.Struct{Type: adapter.StructType(library.MCPGo, "ToolAnnotation")}
	for i, name := range []string{"ReadOnlyHint", "DestructiveHint", "IdempotentHint", "OpenWorldHint"} {
		hints.Fields = append(hints.Fields, eval.Field{Name: name, Value: c.NewPtr(eval.Truth(i%2 == 1))})
	}
	schema := &eval.Struct{Type: schemaType, At: l.Here().Site(), Fields: []eval.Field{{Name: "Type", Value: eval.String("object")}, {Name: "Properties", Value: c.NewMap()}}}
	t := c.NewPtr(l.tool(eval.Field{Name: "Name", Value: c.Args[0]}, eval.Field{Name: "InputSchema", Value: schema}, eval.Field{Name: "Annotations", Value: hints}))
	l.apply(c.Args[1], t)
	result := c.Load(t)
	l.OnGroup(nil, result)
	return result
}

// apply runs a slice of options on their operand.
func (l mcp) apply(options, operand eval.Value) {
	if l.Items(options, func(option eval.Value) { l.Call(option, 0, operand) }) {
		l.Escape(operand)
	}
}

func (l mcp) property(kind string, at ir.Loc, options eval.Value) *eval.Map {
	schema := l.NewMap()
	if schema.At = at; kind != "" {
		l.put(schema, "type", at, &eval.Const{Text: kind, At: at})
	}
	if kind == "object" {
		l.put(schema, "properties", at, l.NewMap())
	}
	l.apply(options, schema)
	return schema
}

// takeRequired removes the mark that the option Required leaves, and returns when it was there.
func (l mcp) takeRequired(schema *eval.Map) logic.Guard {
	mark, _ := l.Lookup(schema, eval.String("required"), eval.Truth(false), ir.Loc{})
	required := l.Holds(mark, func(v eval.Value) logic.Guard {
		switch v := eval.Unbox(v).(type) {
		case eval.Bool, *eval.Unknown:
			return l.Truth(v)
		}
		return logic.False
	})
	l.Under(required, func() { l.Put(schema, eval.String("required"), nil) })
	return required
}

func (l mcp) addProperty(t, name eval.Value, schema *eval.Map) {
	input := func(field string) eval.Value { return l.Field(l.Field(l.Load(t), "InputSchema", nil), field, nil) }
	l.Under(l.takeRequired(schema), func() {
		listed := l.Truth(l.Call(&eval.Func{Sym: "slices.Contains"}, 1, input("Required"), name))
		if holds, _ := l.Decide(listed); !holds {
			l.set(t, "InputSchema.Required", ir.Loc{}, l.Append(l.AsSlice(input("Required")), name))
		}
	})
	earlier, exists := l.Lookup(input("Properties"), name, eval.Nil{}, ir.Loc{})
	if holds, _ := l.Decide(exists); holds {
		l.redefined(l.Name(name), eval.Unbox(earlier), schema)
	}
	l.Put(input("Properties"), name, boxed(schema))
}

// redefined records a property that takes the place of another.
func (l mcp) redefined(name model.Name, earlier eval.Value, schema *eval.Map) {
	first, ok := earlier.(*eval.Map)
	if !ok || !name.Known || !l.Logic.Proves(l.Guard, l.Given) {
		return
	}
	kind := func(schema *eval.Map) string { return l.JSON(schema).Get("type").Str() }
	l.Observe(model.Observation{
		Kind: model.RedeclaredProperty, Place: name.Place, Other: first.At, Key: name.Text, SchemaType: kind(schema), Detail: kind(first),
	})
}

// infer returns the schema of a type as this version of the library infers it, or nil when it fails to.
func (l mcp) infer(t *ir.Type, at ir.Loc, failure string) *jsonv.Node {
	place := model.Place{At: at, Trace: l.Trace}
	if l.before("v0.46.0") {
		n := reflector.Invopop(l.Env, t, reflector.InvopopOptions{Place: place, Inline: true, Anonymous: true, AllowAdditional: true})
		n.Delete("$schema")
		return n
	}
	options := reflector.GoogleOptions{Place: place, Failure: failure, IgnoreInvalid: true, AsEncodingJSON: !l.before("v1.6.0")}
	switch {
	case !l.before("v0.58.0"):
		options.Tags = reflector.EnumTags
	case !l.before("v0.57.0"):
		options.Tags = reflector.LenientTags
	}
	if n, ok := reflector.Google(l.Env, t, options); ok {
		return n
	}
	return nil
}

// resultField is a field that the model adds to a tool value, to carry an inferred.
const resultField = "result type"

// inferred is the Go type behind an output schema.
type inferred struct {
	eval.Host
	of *ir.Type
}

func (l mcp) inferOutput(t eval.Value, of *ir.Type, at ir.Loc) {
	n := l.infer(of, at, "the tool is published with no output schema")
	if n == nil {
		return
	}
	l.set(t, resultField, at, &inferred{of: of})
	if l.before("v0.39.0") || n.Kind == jsonv.Unknown {
		l.set(t, "RawOutputSchema", at, &adapter.Doc{Node: n})
		return
	}
	if kind := of.Base().Kind; kind != reflect.Struct && kind != reflect.Map && kind != reflect.Interface && !l.Marshals(of.Base()) {
		l.Observe(model.Observation{
			Kind: model.NonObjectType, Place: model.Place{At: at, Trace: l.Trace}, Type: of.String(), Detail: "output",
			Effect: "a client that validates refuses every result",
		})
	}
	l.ReportFlaws(n, adapter.AsOutput, l.Trace)
	l.set(t, "OutputSchema", at, l.decodeSchema(n, adapter.StructType(library.MCPGo, "ToolOutputSchema")))
	l.set(t, "OutputSchema.Type", at, eval.String("object"))
	l.set(t, "OutputSchema.Types", at, eval.Nil{})
}
