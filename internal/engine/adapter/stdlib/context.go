package stdlib

import (
	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
)

// A context is modelled as a chain of keys and values. All else about it is unknown.

var contextType = ir.PointerTo(adapter.StructType("context", "valueCtx"))

func newContext(fields ...eval.Field) eval.Value {
	return &eval.Box{Type: contextType, Value: &eval.Struct{Type: contextType.Elem, Fields: fields}}
}

// EmptyContext is a context without values.
var EmptyContext = newContext()

// derive models a function that returns its parent's values in a new context, and perhaps a way to cancel it.
func derive(c *eval.Call) eval.Value {
	if c.Results == 2 {
		return eval.Tuple{c.Args[0], &eval.Unknown{NonZero: true}}
	}
	return c.Args[0]
}

var contextFuncs = adapter.Funcs{
	"Background": adapter.Returns(EmptyContext), "TODO": adapter.Returns(EmptyContext),
	"WithCancel": derive, "WithCancelCause": derive, "WithDeadline": derive, "WithDeadlineCause": derive,
	"WithTimeout": derive, "WithTimeoutCause": derive, "WithoutCancel": derive,
	"WithValue": func(c *eval.Call) eval.Value {
		return newContext(eval.Field{Name: "parent", Value: c.Args[0]}, eval.Field{Name: "key", Value: c.Args[1]}, eval.Field{Name: "value", Value: c.Args[2]})
	},
	"valueCtx.Value": func(c *eval.Call) eval.Value {
		link, ok := c.Args[0].(*eval.Struct)
		if !ok {
			return nil
		}
		if len(link.Fields) == 0 {
			return eval.Nil{}
		}
		var inherited eval.Value = eval.Nil{}
		matches := c.Equal(c.Field(link, "key", nil), c.Args[1])
		c.Under(matches.Not(), func() { inherited = c.Call(c.Method(c.Field(link, "parent", nil), "Value"), 1, c.Args[1]) })
		return c.If(matches, c.Field(link, "value", nil), inherited)
	},
	"valueCtx.Done": adapter.Returns(nil), "valueCtx.Err": adapter.Returns(nil), "valueCtx.Deadline": adapter.Returns(nil),
}

var signalFuncs = adapter.Funcs{"NotifyContext": derive}
