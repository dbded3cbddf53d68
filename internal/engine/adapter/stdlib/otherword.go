package stdlib

import (
	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
)

// The wrappers here let an adapter.OtherWord through the functions that validators apply to a word before they compare it.

// keepsOther wraps a function that tidies a string.
func keepsOther(f eval.Intrinsic) eval.Intrinsic {
	return func(c *eval.Call) eval.Value {
		if word, ok := c.Args[0].(*adapter.OtherWord); ok {
			return word
		}
		return f(c)
	}
}

// comparesOther wraps a function that compares two strings.
func comparesOther(f eval.Intrinsic) eval.Intrinsic {
	return func(c *eval.Call) eval.Value {
		for i, arg := range c.Args {
			if _, ok := arg.(*adapter.OtherWord); ok {
				return eval.Bool(c.Equal(arg, c.Args[1-i]))
			}
		}
		return f(c)
	}
}

// splitsOther wraps a function that splits a string at a separator.
func splitsOther(f eval.Intrinsic) eval.Intrinsic {
	return func(c *eval.Call) eval.Value {
		word, ok := c.Args[0].(*adapter.OtherWord)
		if separator, known := eval.Text(c.Args[1]); ok && word.List && known && separator.Text == "," {
			return c.NewSlice(word)
		}
		return f(c)
	}
}
