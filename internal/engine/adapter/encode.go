package adapter

import (
	"cmp"
	"errors"
	"reflect"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

// Doc is JSON text whose content is known, at least in part.
type Doc struct {
	eval.Host
	Node *jsonv.Node
}

// Equal implements eval.Comparer: a document is not nil, nor empty.
func (*Doc) Equal(eval.Value, bool) logic.Guard { return logic.False }

// Len implements eval.Measurer.
func (*Doc) Len() eval.Value { return &eval.Unknown{NonZero: true} }

// Codec is the JSON form of a library's struct type.
type Codec struct {
	Encode func(*Encoder, *eval.Struct) *jsonv.Node
	Decode func(*jsonv.Node) *eval.Struct // may be nil
	// Fields, in place of both, are those that decoding fills.
	Fields []Field
}

// Use says when a Flaw matters.
type Use uint8

// The uses of a schema.
const (
	AsInput Use = 1 << iota
	AsOutput
	WhenResolved // by google/jsonschema-go
)

// Flaw is an observation about one part of a schema, which counts only if a tool ends up using that part.
type Flaw struct {
	model.Observation
	Use Use
}

// Observe adds an observation to the model.
func (e *Env) Observe(o model.Observation) { e.Model.Observations = append(e.Model.Observations, o) }

// AddFlaw attaches a flaw to a part of a schema.
func (e *Env) AddFlaw(n *jsonv.Node, flaw Flaw) { e.flaws[n] = append(e.flaws[n], flaw) }

// Flaws returns the flaws attached to n itself.
func (e *Env) Flaws(n *jsonv.Node) []Flaw { return e.flaws[n] }

// ReportFlaws adds to the model those flaws in a schema that matter for a use of it.
func (e *Env) ReportFlaws(schema *jsonv.Node, use Use, trace *ir.Trace) {
	Walk(schema, func(n *jsonv.Node) {
		for _, flaw := range e.flaws[n] {
			if flaw.Trace = cmp.Or(flaw.Trace, trace); flaw.Use&use != 0 {
				e.Observe(flaw.Observation)
			}
		}
	})
}

// Locate records where n is written, unless that is known already, and returns n.
func (e *Env) Locate(n *jsonv.Node, at ir.Loc) *jsonv.Node {
	if _, known := e.Model.Origins[n]; at.Valid() && !known {
		e.Model.Origins[n] = at
	}
	return n
}

// Encoder turns values into JSON, as encoding/json would.
type Encoder struct {
	*Env
	depth, nodes int
	via          ir.Loc // of the key or field that holds the current value
	seen         map[*eval.Cell]sighting
}

type sighting struct {
	via  ir.Loc
	when logic.Guard
}

// NewEncoder returns an encoder for one document.
func (e *Env) NewEncoder() *Encoder { return &Encoder{Env: e, seen: map[*eval.Cell]sighting{}} }

// JSON returns the JSON form of v.
func (e *Env) JSON(v eval.Value) *jsonv.Node { return e.NewEncoder().Value(v, nil) }

// Value returns the JSON form of v. Its type t may be nil.
func (c *Encoder) Value(v eval.Value, t *ir.Type) *jsonv.Node {
	if c.nodes++; c.depth > limit.Depth.Value || c.nodes > limit.Size.Value { // it is cyclic, or shares its parts many times over
		c.Need(c.CutOff(limit.Size))
		return new(jsonv.Node)
	}
	c.Spend(1)
	c.depth++
	defer func() { c.depth-- }()
	if t != nil && t.Name == "encoding/json.RawMessage" {
		return c.Raw(v)
	}
	if t != nil && t.Name != "" && c.Codecs[t.Name].Encode == nil {
		if t.Kind != reflect.Struct && c.Marshals(t) {
			return new(jsonv.Node)
		}
		t, _ = c.Shape(t)
	}
	var elem *ir.Type
	if t != nil {
		elem = t.Elem
	}
	switch v := c.Narrow(v).(type) {
	case *eval.Const:
		if v.Number {
			return c.Locate(jsonv.NewNumber(v.Text), v.At)
		}
		if t == nil || t.Kind != reflect.Slice {
			return c.Locate(jsonv.NewString(v.Text), v.At)
		}
	case eval.Bool:
		if holds, decided := c.Decide(logic.Guard(v)); decided {
			return jsonv.NewBool(holds)
		}
	case eval.Nil:
		return &jsonv.Node{Kind: jsonv.Null}
	case *Doc:
		return v.Node
	case *eval.Box:
		return c.Value(v.Value, v.Type)
	case *eval.Ptr:
		return c.pointer(v, elem)
	case *eval.Slice:
		return c.array(v, elem)
	case *eval.Map:
		return c.Object(v, elem)
	case *eval.Struct:
		if codec := c.Codecs[v.Type.Name]; codec.Encode != nil {
			return c.Locate(codec.Encode(c, v), v.At)
		}
		return c.Locate(c.structure(v), v.At)
	case *eval.Choice:
		n := c.common(v, func(v eval.Value) *jsonv.Node { return c.Value(v, t) })
		if n.Kind == jsonv.Unknown && c.Phrases == nil {
			c.Phrases = eval.Phrases(v)
		}
		return n
	}
	return new(jsonv.Node)
}

// common returns what all the alternatives of v agree on.
func (c *Encoder) common(v *eval.Choice, encode func(eval.Value) *jsonv.Node) *jsonv.Node {
	var out *jsonv.Node
	c.Do(v, func(v eval.Value) { out = c.agreed(out, encode(v)) })
	if out == nil {
		return new(jsonv.Node)
	}
	return out
}

func (c *Encoder) agreed(a, b *jsonv.Node) *jsonv.Node {
	switch {
	case a == nil || a == b:
		return b
	case !a.Is(jsonv.Object) || !b.Is(jsonv.Object):
		if a.Known() && b.Known() && jsonv.Equal(a, b) {
			return a
		}
		return new(jsonv.Node)
	}
	out := c.Locate(&jsonv.Node{Kind: jsonv.Object, Open: a.Open || b.Open, Unordered: a.Unordered}, c.Model.Origins[a])
	for _, member := range a.Members {
		if other := b.Member(member.Key); other != nil {
			member.Value, member.Maybe = c.agreed(member.Value, other.Value), member.Maybe || other.Maybe
		} else {
			member.Maybe = true
		}
		out.Members = append(out.Members, member)
	}
	for _, member := range b.Members {
		if member.Maybe = true; a.Member(member.Key) == nil {
			out.Members = append(out.Members, member)
		}
	}
	return out
}

func (c *Encoder) pointer(p *eval.Ptr, elem *ir.Type) *jsonv.Node {
	target, via := c.Load(p), c.via
	first, again := c.seen[p.Cell]
	s, isStruct := target.(*eval.Struct)
	if isStruct && len(p.Path) == 0 && !again {
		c.seen[p.Cell] = sighting{via, c.Guard}
	}
	n := c.Value(target, elem)
	if again && isStruct && len(p.Path) == 0 && c.Codecs[s.Type.Name].Decode != nil && c.Logic.Together(first.when, c.Guard) {
		c.AddFlaw(n, Flaw{Use: WhenResolved, Observation: model.Observation{Kind: model.SharedSchema, Place: model.Place{At: via}, Other: first.via}})
	}
	return n
}

func (c *Encoder) array(s *eval.Slice, elem *ir.Type) *jsonv.Node {
	out, guard := jsonv.NewArray(), c.Guard
	open := c.Items(s, func(v eval.Value) {
		if c.Guard == guard {
			out.Items = append(out.Items, c.Value(v, elem))
		} else {
			out.Open = true
		}
	})
	out.Open = out.Open || open
	return c.Locate(out, s.At)
}

// Object returns the JSON form of the map v, whose elements are of type elem, which may be nil.
func (c *Encoder) Object(v eval.Value, elem *ir.Type) *jsonv.Node {
	if choice, ok := v.(*eval.Choice); ok {
		return c.common(choice, func(v eval.Value) *jsonv.Node { return c.Object(v, elem) })
	}
	out, guard := &jsonv.Node{Kind: jsonv.Object, Unordered: true}, c.Guard
	open := c.Entries(v, func(key *eval.Const, v eval.Value) {
		if key.Text == "" && c.Guard != guard && !c.Logic.Proves(c.Guard, c.Given) {
			out.Open = true // a variable that is not set yet, on paths that the program may never take
			return
		}
		c.via = key.At
		out.Members = append(out.Members, jsonv.Member{Key: key.Text, Value: c.Locate(c.Value(v, elem), key.At), Maybe: c.Guard != guard})
	})
	out.Open = out.Open || open
	if mp, ok := v.(*eval.Map); ok {
		c.Locate(out, mp.At)
	}
	return out
}

// Member adds a struct's field to out under key, unless the field is empty.
func (c *Encoder) Member(out *jsonv.Node, key string, field eval.Field, encode func(eval.Value) *jsonv.Node) {
	guard := c.Guard
	c.Under(c.Holds(c.Narrow(field.Value), c.filled), func() {
		c.via = field.At
		out.Members = append(out.Members, jsonv.Member{Key: key, Value: c.Locate(encode(c.Narrow(field.Value)), field.At), Maybe: c.Guard != guard})
	})
}

// Any is Value without a type, in the form that Member takes.
func (c *Encoder) Any(v eval.Value) *jsonv.Node { return c.Value(v, nil) }

// filled returns when omitempty keeps v.
func (c *Encoder) filled(v eval.Value) logic.Guard {
	switch v := v.(type) {
	case eval.Nil:
		return logic.False
	case eval.Bool:
		return logic.Guard(v)
	case *eval.Const:
		return logic.Of(v.Text != "" && (!v.Number || v.Text != "0"))
	case *eval.Slice, *eval.Map:
		return c.Equal(c.Len(v), eval.Int(0)).Not()
	}
	return logic.True
}

func (c *Encoder) structure(s *eval.Struct) *jsonv.Node {
	shape, _ := c.Shape(s.Type)
	if shape == nil || s.Rest != nil || c.Marshals(s.Type) {
		return new(jsonv.Node)
	}
	fields, complete := c.JSONFields(s.Type, nil)
	out := &jsonv.Node{Kind: jsonv.Object, Open: !complete}
	for _, f := range fields {
		field := eval.Field{Value: s}
		for _, step := range f.Path {
			if _, isPointer := field.Value.(*eval.Ptr); isPointer {
				field.Value = c.Load(field.Value)
			}
			field.Value = c.Field(field.Value, step, nil)
		}
		if field.Value == (eval.Nil{}) {
			field.Value = eval.Zero(f.Type)
		}
		encode := func(v eval.Value) *jsonv.Node { return c.Value(v, f.Type) }
		switch {
		case f.Quoted:
			out.Set(f.Key, new(jsonv.Node))
		case f.Optional:
			c.Member(out, f.Key, field, encode)
		default:
			out.Set(f.Key, encode(field.Value))
		}
	}
	return out
}

// Raw returns the content of the JSON text v.
func (c *Encoder) Raw(v eval.Value) *jsonv.Node {
	switch v := eval.Unbox(c.Narrow(v)).(type) {
	case *Doc:
		return v.Node
	case *eval.Choice:
		return c.common(v, c.Raw)
	case *eval.Const:
		return c.parse(v)
	}
	return new(jsonv.Node)
}

// within returns where a line and a column of a text are written, as nearly as that is known.
func within(text *eval.Const, line, column int) ir.Loc {
	loc := text.At
	if text.Form == ir.Raw {
		if wholeFile := loc.Pos == (ir.Pos{Line: 1, Col: 1}); wholeFile || line > 1 { // otherwise a back quote comes first
			loc.Col = 0
		}
		loc.Line, loc.Col = loc.Line+int32(line-1), loc.Col+int32(column)
	}
	return loc
}

func (e *Env) parse(text *eval.Const) *jsonv.Node {
	lines := jsonv.NewLines([]byte(text.Text))
	at := func(offset int) ir.Loc {
		line, column := lines.Position(offset)
		return within(text, line, column)
	}
	root, err := jsonv.Parse([]byte(text.Text))
	if fault, ok := errors.AsType[*jsonv.Error](err); ok {
		flaw := Flaw{Use: AsInput | AsOutput, Observation: model.Observation{
			Kind: model.RepeatedKey, Place: model.Place{At: at(fault.Offset)}, Other: text.At, Detail: fault.Message,
		}}
		if root == nil {
			root, flaw.Kind = new(jsonv.Node), model.MalformedText
		}
		e.AddFlaw(root, flaw)
	}
	Walk(root, func(n *jsonv.Node) { e.Locate(n, at(n.Offset)) })
	return root
}

// Walk calls visit for n and every value in it.
func Walk(n *jsonv.Node, visit func(*jsonv.Node)) {
	if n == nil {
		return
	}
	visit(n)
	for _, item := range n.Items {
		Walk(item, visit)
	}
	for _, member := range n.Members {
		Walk(member.Value, visit)
	}
}
