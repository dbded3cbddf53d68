package tool

import (
	"reflect"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
	"github.com/opvet/opvet/model"
)

// Arguments stands for an object of a call's arguments, whether as a map or as JSON text.
type Arguments struct {
	eval.Host
	*model.Arguments
	call    *invocation
	keys    map[string]*key
	empty   logic.Guard
	decoded *decoding // the newest, until it is judged
}

// key is what is assumed of one argument during one evaluation of a handler.
type key struct {
	name     string
	schema   *jsonv.Node // nil when it is not declared
	present  logic.Guard
	kind     *eval.Unknown // the Go type that it has
	values   map[string]eval.Value
	supplied eval.Value // what the handler itself has stored under it
}

type read struct {
	*model.ArgRead
	of      *Arguments
	key     *key
	when    logic.Guard
	refuses bool // its getter gives an error without the argument
}

func (c *invocation) arguments(path string, object *jsonv.Node) *Arguments {
	a := &Arguments{Arguments: &model.Arguments{Path: path, Schema: object}, call: c, keys: map[string]*key{}, empty: c.Logic.Atom(logic.Free)}
	c.tool.Arguments = append(c.tool.Arguments, a.Arguments)
	return a
}

func (a *Arguments) key(name string) *key {
	if a.keys[name] == nil {
		k := &key{name: name, present: a.call.Logic.Atom(logic.Free), kind: eval.Free(), values: map[string]eval.Value{}}
		if k.schema = a.Schema.At("properties", name); k.schema.Get("$ref").Is(jsonv.String) {
			if target := schema.Resolve(a.call.tool.Input, k.schema.Get("$ref").Str()); target != nil {
				k.schema = target
			}
		}
		a.keys[name] = k
	}
	return a.keys[name]
}

func (a *Arguments) record(name model.Name, need model.Need) *read {
	c := a.call
	r := &read{ArgRead: &model.ArgRead{Name: name, Need: need, Shared: c.shared(name)}, of: a, key: a.key(name.Text), when: c.Guard}
	r.Type = r.key.schema
	a.Reads, c.reads = append(a.Reads, r.ArgRead), append(c.reads, r)
	return r
}

// shared reports whether a name is written in a helper that other handlers may call too,
// and not in the handler, or in the one function that the handler hands its work to.
func (c *invocation) shared(name model.Name) bool {
	written, shared := name.At.Decl, c.inMiddleware(name)
	for trace := name.Trace; trace != nil && trace != c.trace; trace = trace.Parent {
		if d := c.Program.Decl(trace.Callee); d != nil && (d == written || written == nil) {
			shared, written = shared || d.Has(ir.Shared) || d.Has(ir.Exported) && !returnsResult(d), nil
			if returnsResult(d) && !d.Has(ir.Shared) {
				break
			}
		}
	}
	return shared
}

// inMiddleware reports whether a name is read by a function that wraps any handler, or by a helper that this calls.
func (c *invocation) inMiddleware(name model.Name) bool {
	reader := name.At.Decl
	for trace := name.Trace; trace != nil && trace != c.trace && (reader == nil || !wrapsHandler(reader)); trace = trace.Parent {
		if d := c.Program.Decl(trace.Callee); !trace.Library && (d == nil || returnsResult(d)) {
			break // the call of a handler
		}
		reader = trace.At.Decl
	}
	return reader != nil && wrapsHandler(reader)
}

// wrapsHandler reports whether d takes a function, and makes a handler that passes its request on to a variable.
func wrapsHandler(d *ir.Decl) (wraps bool) {
	if d.Kind != ir.FuncDecl || !slices.ContainsFunc(d.Code().T.Args, func(t *ir.Type) bool { return t.Kind == reflect.Func }) {
		return false
	}
	d.Code().Body().Walk(func(handler *ir.Node) {
		if handler.Op != ir.Func || !givesResult(handler.T) || len(handler.Params()) < 2 || handler.Params()[1] == nil {
			return
		}
		isRequest := func(arg *ir.Node) bool { return arg.Op == ir.Local && arg.N == handler.Params()[1].N }
		handler.Body().Walk(func(n *ir.Node) {
			wraps = wraps || n.Op == ir.Call && n.Kids[0].Op == ir.Local && int(n.N) == len(handler.T.Results) && slices.ContainsFunc(n.Kids[1:], isRequest)
		})
	})
	return wraps
}

var resultTypes = []string{library.GoSDK + ".CallToolResult", library.MCPGo + ".CallToolResult"}

func returnsResult(d *ir.Decl) bool { return givesResult(d.Code().T) }

func givesResult(sig *ir.Type) bool {
	return sig != nil && len(sig.Results) > 0 && slices.Contains(resultTypes, sig.Results[0].Base().Name)
}

// Expose implements eval.Exposer.
func (a *Arguments) Expose(how eval.Exposure) {
	if a.Shown = true; how.How != eval.Used {
		a.Escaped = true
		a.call.Missed(how.Cutoff)
	}
}

// Equal implements eval.Comparer.
func (a *Arguments) Equal(eval.Value, bool) logic.Guard { return a.empty }

// Len implements eval.Measurer.
func (a *Arguments) Len() eval.Value { return eval.Free() }

// Put implements eval.Indexer.
func (a *Arguments) Put(name, v eval.Value) {
	text, ok := eval.Text(name)
	if a.call.Escape(v); !ok {
		a.Escaped, a.Altered = true, true
	} else if v != nil {
		a.key(text.Text).supplied = eval.Lost()
	}
}

// Lookup implements eval.Indexer.
func (a *Arguments) Lookup(name, _ eval.Value, at ir.Loc) (eval.Value, logic.Guard) {
	c := a.call
	text := c.Name(name)
	if !text.Known {
		c.Need(name)
		a.Escaped = true
		return eval.Lost(), c.Logic.Atom(logic.Lost)
	}
	if supplied := a.key(text.Text).supplied; supplied != nil {
		return supplied, c.Logic.Atom(logic.Lost)
	}
	// A name that was handed down to here came through a getter, which has its own way with absence.
	need := model.Probed
	if there, _ := c.Decide(a.key(text.Text).present); !there && (text.At.Decl != at.Decl || text.At.Line != at.Line) {
		need = model.Defaulted
	}
	r := a.record(text, need)
	return &argument{read: r}, r.key.present
}

// Get models a getter that takes an argument of the given JSON types as a t, and else gives fallback.
// Without a fallback it gives an error too.
func (a *Arguments) Get(name eval.Value, use model.ArgUse, t *ir.Type, fallback eval.Value) eval.Value {
	c := a.call
	return c.Each(name, func(name eval.Value) eval.Value {
		v, present := a.Lookup(name, nil, ir.Loc{})
		if arg, ok := v.(*argument); ok && use.Accepts != nil {
			use.Place = c.Here()
			arg.Uses, arg.refuses = append(arg.Uses, use), fallback == nil
			if v = arg.value(t); fallback != nil && c.Whether(present) != model.Yes {
				arg.Default = &model.Fallback{Value: c.JSON(fallback), Place: c.Here()}
			}
		}
		if fallback != nil {
			return c.If(present, v, fallback)
		}
		ok := c.Logic.And(present, c.Logic.Atom(logic.Failure).Not())
		return eval.Tuple{c.If(ok, v, eval.Zero(t)), c.If(ok, eval.Nil{}, c.Failure())}
	})
}

// DecodeAs implements adapter.Decoder.
func (a *Arguments) DecodeAs(t *ir.Type, anyCase bool) eval.Value {
	c := a.call
	shape, _ := c.Shape(t)
	switch a.decoded = nil; {
	case t.Name == "encoding/json.RawMessage", shape != nil && shape.Identical(adapter.ObjectType):
		return a
	case t.Kind == reflect.Interface:
		return &eval.Box{Type: adapter.ObjectType, Value: a}
	case t.Base().Kind != reflect.Struct || c.HasMethod(t.Base(), "UnmarshalJSON", false) || !c.sound:
		a.Escaped = true
		return eval.Free()
	}
	fields, complete := c.JSONFields(t.Base(), nil)
	a.Escaped = a.Escaped || !complete
	a.decoded = &decoding{eval.Free(), map[*model.ArgRead][]string{}}
	for _, f := range fields {
		name := model.Name{Text: f.Key, Known: true, Place: model.Place{At: f.At, Trace: c.Trace}}
		if i := slices.IndexFunc(a.Schema.Get("properties").Fields(), func(m jsonv.Member) bool { return strings.EqualFold(m.Key, f.Key) }); anyCase && i >= 0 && a.Schema.At("properties", f.Key) == nil {
			name.Text = a.Schema.Get("properties").Members[i].Key
		}
		r := a.record(name, model.Decoded)
		a.decoded.fields[r.ArgRead] = f.Path
		if accepts := c.decodable(f); accepts != nil {
			r.Uses = []model.ArgUse{{Via: "into a field of type " + f.Type.String(), Accepts: accepts, Effect: "decoding fails", Place: name.Place}}
		}
	}
	return a.decoded.value
}

// decodable returns the JSON types that a field takes, or nil when that is any or not known.
func (c *invocation) decodable(f adapter.Field) []string {
	t := f.Type.Base()
	shape, _ := c.Shape(t)
	if shape == nil || f.Quoted || t.Name == "encoding/json.Number" || c.HasMethod(t, "UnmarshalJSON", false) || c.HasMethod(t, "UnmarshalText", false) {
		return nil
	}
	switch kind := t.Kind; {
	case kind == reflect.Bool:
		return []string{"boolean"}
	case kind >= reflect.Int && kind <= reflect.Float64:
		return []string{"number"}
	case kind == reflect.String:
		return []string{"string"}
	case kind == reflect.Slice && shape.Elem.Kind == reflect.Uint8:
		return []string{"array", "string"}
	case kind == reflect.Slice || kind == reflect.Array:
		return []string{"array"}
	case kind == reflect.Map || kind == reflect.Struct:
		return []string{"object"}
	}
	return nil
}

// argument stands for the value of one argument in an interface.
type argument struct {
	eval.Host
	*read
}

// Expose implements eval.Exposer.
func (a *argument) Expose(eval.Exposure) { a.Escaped = true }

// Equal implements eval.Comparer.
func (a *argument) Equal(other eval.Value, _ bool) logic.Guard {
	c := a.of.call
	if other == (eval.Nil{}) {
		return c.Logic.Or(a.key.present.Not(), c.Equal(a.key.kind, eval.String("nil")))
	}
	a.Escaped = true
	return c.Logic.And(a.key.present, c.Logic.Atom(logic.Lost))
}

// jsonType returns the JSON type that decodes to t in an interface, or "" when none does.
func jsonType(t *ir.Type) string {
	switch {
	case t.Identical(adapter.ObjectType):
		return "object"
	case t.Identical(adapter.ArrayType):
		return "array"
	case t.Name != "":
		return ""
	}
	return map[reflect.Kind]string{reflect.String: "string", reflect.Float64: "number", reflect.Bool: "boolean"}[t.Kind]
}

// Assert implements eval.Asserter.
func (a *argument) Assert(t *ir.Type, checked bool, at ir.Loc) (eval.Value, logic.Guard) {
	c := a.of.call
	if !t.Known() || t.Kind == reflect.Interface {
		a.Escaped = a.Escaped || !t.IsAny()
		return a, c.Logic.And(a.key.present, c.Logic.Atom(logic.Lost))
	}
	use := model.ArgUse{Via: "as " + t.String(), Accepts: []string{}, Effect: "the assertion always fails", Place: model.Place{At: at, Trace: c.Trace}}
	is := c.Equal(a.key.kind, eval.String(t.Name+t.String()))
	if name := jsonType(t); name != "" {
		use.Accepts = []string{name}
	}
	if !model.Fits(a.key.schema, use.Accepts) {
		is = c.Logic.And(is, c.Truth(a.key.memo("misfit "+t.String(), eval.Lost())))
	}
	ok := c.Logic.And(a.key.present, is)
	if safe, _ := c.Decide(ok); !checked && !safe {
		use.Panics, _ = c.Logic.Attempt(c.Guard, c.entry)
		use.Effect = "the handler panics"
		if present, _ := c.Decide(a.key.present); !present {
			a.Need = model.Asserted
		}
		// Paths on which only the type is wrong go on, so that one fault does not hide the next.
		c.Exit(a.key.present.Not())
		ok = logic.True
	}
	a.Uses = append(a.Uses, use)
	return c.If(ok, a.value(t), eval.Zero(t)), ok
}

func (k *key) memo(name string, v eval.Value) eval.Value {
	if k.values[name] == nil {
		k.values[name] = v
	}
	return k.values[name]
}

// value returns the argument as a t.
func (a *argument) value(t *ir.Type) eval.Value {
	c, k := a.of.call, a.key
	if v := k.values[t.String()]; v != nil {
		return v
	}
	var v eval.Value = eval.Free()
	enum := k.schema.Get("enum")
	switch {
	case t.Identical(adapter.ObjectType) && len(k.schema.Get("properties").Fields()) > 0:
		v = c.arguments(a.of.Path+k.name+".", k.schema)
	case t.Kind == reflect.String && enum.Known() && len(enum.Items) <= limit.Alternatives.Value/4 && len(enum.Strings()) > 0:
		// Code for a value that the enum lacks belongs to another tool that shares the handler.
		var alts []eval.Alt
		rest := logic.True
		for i, text := range enum.Strings() {
			when := rest
			if i < len(enum.Strings())-1 {
				when = c.Logic.And(rest, c.Logic.Atom(logic.Free))
			}
			alts, rest = append(alts, eval.Alt{When: when, Value: eval.String(text)}), c.Logic.And(rest, when.Not())
		}
		v = c.Join(alts...)
	}
	return k.memo(t.String(), v)
}
