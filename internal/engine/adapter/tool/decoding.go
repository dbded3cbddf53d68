package tool

import (
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/model"
)

// A decoding is a struct that arguments have been decoded into, with the read that each of its fields stands for.
type decoding struct {
	value  *eval.Unknown
	fields map[*model.ArgRead][]string // the Go names that lead to each
}

// judge marks the fields that the code which read goes through never looks at.
func (a *Arguments) judge(read func(*eval.Reading)) {
	d := a.decoded
	if a.decoded = nil; d == nil {
		return
	}
	r := a.call.NewReading(nil)
	r.Part(d.value)
	read(r)
	for field, path := range d.fields {
		field.Ignored = !r.Reads(d.value, path...)
	}
}

// Input returns the arguments as the last argument, of type t, of a typed handler.
// An adapter's function that only hands them on to one of another shape holds that, and nothing else.
func (a *Arguments) Input(handler eval.Value, t *ir.Type, anyCase bool) eval.Value {
	if wrapper, ok := handler.(*eval.Native); ok && len(wrapper.Holds) == 1 {
		handler = wrapper.Holds[0]
	}
	input, last := a.DecodeAs(t, anyCase), 0
	if sig, _ := a.call.Signature(handler); sig != nil {
		last = len(sig.Args) - 1
	}
	a.judge(func(r *eval.Reading) { r.Pass(handler, last, input) })
	return input
}

// Stored implements adapter.Decoder.
func (a *Arguments) Stored(target eval.Value) {
	if !a.call.Fresh(target) {
		a.decoded = nil
	}
	a.judge(func(r *eval.Reading) { r.Rest(a.call.depth) })
}
