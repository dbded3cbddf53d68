package stdlib

import (
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/limit"
)

// builderText is the field in which the model of strings.Builder keeps what was written. The text is known only while
// every write is, and none depends on a condition: most builders hold a program's output, which is not worth following.
const builderText = "text"

// write models a function that adds to the builder in its first argument what text makes of the others.
func write(text func(*eval.Call) eval.Value) eval.Intrinsic {
	return func(c *eval.Call) eval.Value {
		c.Expose(eval.Exposure{How: eval.Used}, c.Args...)
		builders(c, c.Args[0], func(builder *eval.Ptr, before eval.Value) {
			if before == (eval.Nil{}) {
				before = eval.String("")
			}
			rest := *c
			rest.Args = c.Args[1:]
			var after eval.Value = eval.Lost()
			if head, known := before.(*eval.Const); known {
				if tail, known := text(&rest).(*eval.Const); known && len(head.Text)+len(tail.Text) <= eval.MaxText() {
					c.Spend(len(head.Text) / limit.TextBytes)
					after = c.Blame(head, tail).Derive(head.Text + tail.Text)
				}
			}
			c.Store(builder.Field(builderText), after)
		})
		return c.Derived(c.Args...)
	}
}

// builders calls f for each strings.Builder that v may point to, with its text, unless that is lost already.
func builders(c *eval.Call, v eval.Value, f func(builder *eval.Ptr, text eval.Value)) {
	c.Do(v, func(v eval.Value) {
		box, boxed := v.(*eval.Box)
		if ptr, ok := eval.Unbox(v).(*eval.Ptr); ok && !ptr.Foreign() && (!boxed || box.Type.Base().Name == "strings.Builder") {
			text := c.Field(c.Load(ptr), builderText, nil)
			if _, lost := text.(*eval.Unknown); !lost {
				f(ptr, text)
			}
		}
	})
}

// forgetWriters loses the text of the builders that a function gets as an io.Writer.
func forgetWriters(c *eval.Call) {
	for _, arg := range c.Args {
		switch arg.(type) {
		case *eval.Box, *eval.Choice:
			c.Do(arg, func(v eval.Value) {
				if _, boxed := v.(*eval.Box); boxed {
					builders(c, v, func(builder *eval.Ptr, _ eval.Value) { c.Store(builder.Field(builderText), eval.Lost()) })
				}
			})
		}
	}
}

// written models Builder.String. Its text is soft, since a library that was given the builder may have written more.
func written(c *eval.Call) eval.Value {
	text, ok := c.Field(c.Load(c.Args[0]), builderText, nil).(*eval.Const)
	if !ok {
		return nil
	}
	soft := *text
	soft.Soft = true
	return &soft
}

// character is the text of a byte or a rune, if it is ASCII, in which the two agree.
func character(c *eval.Call) eval.Value {
	if n, ok := eval.Integer(c.Args[0]); ok && n >= 0 && n < 0x80 {
		return eval.String(string(rune(n)))
	}
	return nil
}

func nothingKnown(*eval.Call) eval.Value { return nil }
