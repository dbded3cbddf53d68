package adapter

import (
	"reflect"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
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
func (e *Env) Unmarshal(data, target eval.Value) {
	box, ok := target.(*eval.Box)
	if !ok || box.Type.Elem == nil {
		e.Escape(data, target)
		return
	}
	decoded := e.Each(data, func(data eval.Value) eval.Value {
		if decoder, ok := eval.Unbox(data).(Decoder); ok {
			return decoder.DecodeAs(box.Type.Elem, true)
		}
		if n := e.NewEncoder().Raw(data); n.Kind != jsonv.Unknown {
			return e.Decode(n, box.Type.Elem)
		}
		return eval.Lost()
	})
	e.Escape(box.Value) // for the fields that the text leaves alone
	e.Store(box.Value, decoded)
	if decoder, ok := eval.Unbox(data).(Decoder); ok {
		decoder.Stored(box.Value)
	}
}

// Decode returns n as a value of type t.
func (e *Env) Decode(n *jsonv.Node, t *ir.Type) eval.Value {
	if codec := e.Codecs[t.Name]; codec.Decode != nil && n.Kind != jsonv.Unknown {
		return codec.Decode(n)
	}
	if t.Name == "encoding/json.RawMessage" {
		return &Doc{Node: n}
	}
	if t, _ = e.Shape(t); t == nil {
		return eval.Lost()
	}
	at := e.Model.Origins[n]
	switch {
	case n.Kind == jsonv.Null:
		return eval.Zero(t)
	case t.Kind == reflect.Pointer:
		return e.NewPtr(e.Decode(n, t.Elem))
	case t.Kind == reflect.Interface && n.Kind != jsonv.Unknown:
		dynamic := map[jsonv.Kind]*ir.Type{
			jsonv.Bool: ir.Basic(reflect.Bool), jsonv.Number: ir.Basic(reflect.Float64), jsonv.String: ir.Basic(reflect.String),
			jsonv.Array: ArrayType, jsonv.Object: ObjectType,
		}[n.Kind]
		return &eval.Box{Type: dynamic, Value: e.Decode(n, dynamic)}
	case n.Kind == jsonv.Bool:
		return eval.Truth(n.IsTrue())
	case n.Kind == jsonv.Number, n.Kind == jsonv.String && t.Kind == reflect.String:
		return &eval.Const{Text: n.Text, Number: n.Kind == jsonv.Number, At: at}
	case n.Kind == jsonv.Array && t.Kind == reflect.Slice:
		items := make([]eval.Value, len(n.Items))
		for i, item := range n.Items {
			items[i] = e.Decode(item, t.Elem)
		}
		s := e.NewSlice(items...)
		s.Open, s.At = n.Open, at
		return s
	case n.Kind == jsonv.Object && t.Kind == reflect.Map:
		mp := e.NewMap()
		mp.Open, mp.At = n.Open, at
		for _, member := range n.Members {
			mp.Open = mp.Open || member.Maybe
			e.Put(mp, &eval.Const{Text: member.Key, At: e.Model.Origins[member.Value]}, e.Decode(member.Value, t.Elem))
		}
		return mp
	}
	return eval.Lost()
}
