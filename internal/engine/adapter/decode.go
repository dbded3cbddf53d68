package adapter

import (
	"reflect"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/json/jsonv"
)

// The types that encoding/json decodes into an interface.
var (
	anyType    = ir.Basic(reflect.Interface)
	ObjectType = &ir.Type{Kind: reflect.Map, Key: ir.Basic(reflect.String), Elem: anyType}
	ArrayType  = &ir.Type{Kind: reflect.Slice, Elem: anyType}
	// StringsType is []string.
	StringsType = &ir.Type{Kind: reflect.Slice, Elem: ir.Basic(reflect.String)}
)

// Decoder is JSON text that wants to know what it is decoded into, as a tool's arguments do.
type Decoder interface {
	// DecodeAs returns what a variable of type t holds afterwards.
	DecodeAs(t *ir.Type, anyCase bool) eval.Value
	// Stored tells that this has been stored where target points.
	Stored(target eval.Value)
}

// Unmarshal models the decoding of the JSON text data into target, a pointer in an interface.
func (e *Env) Unmarshal(data, target eval.Value) { e.UnmarshalAs(0, data, target) }

// UnmarshalAs is Unmarshal for a style of YAML, or for JSON without one. It returns the error, or nil if that is not known.
func (e *Env) UnmarshalAs(style library.YAMLStyle, data, target eval.Value) eval.Value {
	box, ok := target.(*eval.Box)
	if !ok || box.Type.Elem == nil {
		e.Escape(data, target)
		return nil
	}
	old := e.Load(box.Value)
	results := e.Each(data, func(data eval.Value) eval.Value {
		if decoder, ok := eval.Unbox(data).(Decoder); ok {
			return eval.Tuple{decoder.DecodeAs(box.Type.Elem, true), eval.Lost()}
		}
		n := new(jsonv.Node)
		if text, ok := eval.Text(data); style == 0 {
			n = e.NewEncoder().Raw(data)
		} else if ok {
			n = e.parseYAML(text, style)
		}
		if n.Kind == jsonv.Unknown {
			return eval.Tuple{eval.Lost(), eval.Lost()}
		}
		d := decoder{Env: e, yaml: style == library.YAML11 || style == library.YAML12, anyKeys: style == library.YAML11}
		decoded := d.value(n, box.Type.Elem, old)
		if d.mayFail || len(e.Flaws(n)) > 0 {
			return eval.Tuple{decoded, eval.Lost()}
		}
		return eval.Tuple{decoded, eval.Nil{}}
	})
	decoded := eval.Part(results, 0)
	if _, kept := decoded.(*eval.Struct); !kept {
		e.Escape(box.Value) // for what the text leaves alone
	}
	e.Store(box.Value, decoded)
	if decoder, ok := eval.Unbox(data).(Decoder); ok {
		decoder.Stored(box.Value)
	}
	if _, unknown := eval.Part(results, 1).(*eval.Unknown); unknown {
		return nil
	}
	return eval.Part(results, 1)
}

// Decode returns n as a value of type t.
func (e *Env) Decode(n *jsonv.Node, t *ir.Type) eval.Value {
	return (&decoder{Env: e}).value(n, t, eval.Nil{})
}

// decoder turns one document into values.
type decoder struct {
	*Env
	// yaml is set for the rules of the YAML packages, and anyKeys if those give a map[any]any.
	yaml, anyKeys bool
	mayFail       bool
}

func (d *decoder) lost() eval.Value {
	d.mayFail = true
	return eval.Lost()
}

// value returns what a variable of type t that held old holds once n is decoded into it.
func (d *decoder) value(n *jsonv.Node, t *ir.Type, old eval.Value) eval.Value {
	codec, at := d.Codecs[t.Name], d.Model.Origins[n]
	switch {
	case d.yaml && (t.Name == "encoding/json.RawMessage" || d.Modelled(t.PkgPath())):
		return d.lost()
	case codec.Decode != nil && n.Kind != jsonv.Unknown:
		d.mayFail = d.mayFail || !n.Is(jsonv.Object)
		return codec.Decode(n)
	case t.Name == "encoding/json.RawMessage":
		return &Doc{Node: n}
	case d.HasMethod(t, "UnmarshalJSON", false) || d.HasMethod(t, "UnmarshalYAML", false) || d.HasMethod(t, "UnmarshalText", false):
		return d.lost()
	case t.Kind == reflect.Struct && n.Kind == jsonv.Object:
		return d.structure(n, t, old)
	}
	if t, _ = d.Shape(t); t == nil {
		return d.lost()
	}
	switch {
	case n.Kind == jsonv.Null && old != eval.Nil{} && eval.Zero(t) != eval.Nil{}:
		return old
	case n.Kind == jsonv.Null:
		return eval.Zero(t)
	case t.Kind == reflect.Pointer && old != eval.Nil{}:
		d.Escape(old) // it is filled in place
		return d.NewPtr(d.value(n, t.Elem, eval.Lost()))
	case t.Kind == reflect.Pointer:
		return d.NewPtr(d.value(n, t.Elem, old))
	case t.Kind == reflect.Interface && n.Kind != jsonv.Unknown && (!d.anyKeys || n.Kind != jsonv.Object):
		dynamic := d.dynamicType(n)
		return &eval.Box{Type: dynamic, Value: d.value(n, dynamic, eval.Nil{})}
	case n.Kind == jsonv.Bool && t.Kind == reflect.Bool:
		return eval.Truth(n.IsTrue())
	case t.Kind == reflect.String && (n.Kind == jsonv.String || d.yaml && (n.Kind == jsonv.Number || n.Kind == jsonv.Bool)):
		return &eval.Const{Text: n.Text, At: at}
	case n.Kind == jsonv.Number && t.Kind >= reflect.Int && t.Kind <= reflect.Float64:
		d.mayFail = d.mayFail || t.Kind < reflect.Float32 && strings.ContainsAny(n.Text, ".eE")
		return &eval.Const{Text: n.Text, Number: true, At: at}
	case n.Kind == jsonv.Array && t.Kind == reflect.Slice:
		items := make([]eval.Value, len(n.Items))
		for i, item := range n.Items {
			items[i] = d.value(item, t.Elem, eval.Nil{})
		}
		s := d.NewSlice(items...)
		s.Open, s.At = n.Open, at
		return s
	case n.Kind == jsonv.Object && t.Kind == reflect.Map:
		mp := d.NewMap()
		mp.Open, mp.At = n.Open || d.Entries(old, func(key *eval.Const, v eval.Value) { d.Put(mp, key, v) }), at
		for _, member := range n.Members {
			mp.Open = mp.Open || member.Maybe
			d.Put(mp, &eval.Const{Text: member.Key, At: d.Model.Origins[member.Value]}, d.value(member.Value, t.Elem, eval.Nil{}))
		}
		return mp
	}
	return d.lost()
}

// dynamicType returns the type that n has in an interface.
func (d *decoder) dynamicType(n *jsonv.Node) *ir.Type {
	switch n.Kind {
	case jsonv.Bool:
		return ir.Basic(reflect.Bool)
	case jsonv.String:
		return ir.Basic(reflect.String)
	case jsonv.Array:
		return ArrayType
	case jsonv.Object:
		return ObjectType
	}
	if d.yaml && !strings.ContainsAny(n.Text, ".eE") {
		return ir.Basic(reflect.Int)
	}
	return ir.Basic(reflect.Float64)
}

func (d *decoder) structure(n *jsonv.Node, t *ir.Type, old eval.Value) eval.Value {
	fields, complete := d.Codecs[t.Name].Fields, true
	if d.yaml {
		fields, complete = d.yamlFields(t, nil)
	} else if fields == nil {
		fields, complete = d.JSONFields(t, nil)
	}
	throughPointer := func(f Field) bool {
		return slices.ContainsFunc(f.Under, func(u Field) bool { return u.Type.Kind == reflect.Pointer })
	}
	if !complete || n.Open || slices.ContainsFunc(fields, throughPointer) {
		d.Escape(old)
		return d.lost()
	}
	s := &eval.Struct{Type: t, At: d.Model.Origins[n]}
	if before, ok := old.(*eval.Struct); ok {
		s.Fields, s.Rest = before.Fields, before.Rest
	} else if old != (eval.Nil{}) {
		s.Rest = eval.Lost()
	}
	ptr := d.NewPtr(s)
	for _, member := range n.Members {
		i := slices.IndexFunc(fields, func(f Field) bool { return f.Key == member.Key })
		if i < 0 && !d.yaml {
			i = slices.IndexFunc(fields, func(f Field) bool { return strings.EqualFold(f.Key, member.Key) })
		}
		if i < 0 {
			d.mayFail = true // a decoder may be strict
			continue
		}
		var v eval.Value = eval.Lost()
		if f := fields[i]; !f.Quoted && !member.Maybe {
			v = d.value(member.Value, f.Type, d.Load(&eval.Ptr{Cell: ptr.Cell, Path: f.Path}))
		}
		d.StoreField(ptr, fields[i].Path, v, d.Model.Origins[member.Value])
	}
	s, ok := d.Load(ptr).(*eval.Struct)
	if !ok {
		return d.lost()
	}
	if tagger, ok := d.Libraries[t.PkgPath()].(eval.Tagger); ok {
		s.Tag = tagger.Tag(s)
	}
	return s
}
