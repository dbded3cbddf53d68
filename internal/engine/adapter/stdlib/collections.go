package stdlib

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/logic"
)

// An iterator over values is modelled as the slice of them.
var slicesFuncs = adapter.Funcs{
	"Clone": clone, "Collect": clone, "Values": first, "Clip": first, "Grow": first,
	"Concat": func(c *eval.Call) eval.Value {
		all := c.NewPtr(eval.Nil{})
		if c.Items(c.Args[0], func(part eval.Value) { c.Store(all, c.Concat(c.Load(all), part)) }) {
			return c.Concat(c.Load(all), eval.Lost())
		}
		return c.Load(all)
	},
	"Insert": func(c *eval.Call) eval.Value {
		if at, ok := eval.Integer(c.Args[1]); ok && at == 0 {
			return c.Concat(c.Args[2], c.Args[0])
		}
		return shuffled(c.Concat(c.Args[0], c.Args[2]))
	},
	"Contains": func(c *eval.Call) eval.Value {
		return some(c, func(item eval.Value) logic.Guard { return c.Equal(item, c.Args[1]) })
	},
	"ContainsFunc": func(c *eval.Call) eval.Value {
		return some(c, func(item eval.Value) logic.Guard { return c.Truth(c.Call(c.Args[1], 1, item)) })
	},
	"DeleteFunc": func(c *eval.Call) eval.Value {
		kept := c.NewSlice()
		open := c.Items(c.Args[0], func(item eval.Value) {
			c.Under(c.Truth(c.Call(c.Args[1], 1, item)).Not(), func() { kept = c.Append(kept, item) })
		})
		kept.Open = open
		return kept
	},
	"Index": adapter.Returns(nil), "IndexFunc": adapter.Returns(nil), "Equal": adapter.Returns(nil),
	"Sort": sortText, "SortFunc": shuffle, "SortStableFunc": shuffle, "Reverse": shuffle,
	"Sorted": func(c *eval.Call) eval.Value {
		c.Args = []eval.Value{clone(c)}
		sortText(c)
		return c.Args[0]
	},
	"SortedFunc": func(c *eval.Call) eval.Value { return shuffled(clone(c)) },
}

var sortFuncs = adapter.Funcs{"Strings": sortText, "Slice": shuffle, "SliceStable": shuffle, "Sort": shuffle, "Stable": shuffle}

var mapsFuncs = adapter.Funcs{
	"All":  first,
	"Keys": func(c *eval.Call) eval.Value { return c.Keys(c.Args[0]) },
	"Values": func(c *eval.Call) eval.Value {
		values := c.NewSlice()
		open := c.Entries(c.Args[0], func(_ *eval.Const, v eval.Value) { values = c.Append(values, v) })
		values.Open = open
		return shuffled(values)
	},
	"Clone": eval.Split(func(c *eval.Call) eval.Value {
		if _, ok := c.Args[0].(*eval.Map); !ok {
			return c.Args[0]
		}
		out := c.NewMap()
		copyMap(c, out, c.Args[0])
		return out
	}, 0),
	"Copy": func(c *eval.Call) eval.Value {
		copyMap(c, c.Args[0], c.Args[1])
		return nil
	},
}

func first(c *eval.Call) eval.Value { return c.Args[0] }

func clone(c *eval.Call) eval.Value {
	if eval.IsBytes(c.Args[0]) {
		return c.Args[0]
	}
	return c.Concat(eval.Nil{}, c.Args[0])
}

func shuffle(c *eval.Call) eval.Value {
	c.Do(c.Args[0], eval.Shuffle)
	return nil
}

func shuffled(s eval.Value) eval.Value {
	eval.Shuffle(s)
	return s
}

func sortText(c *eval.Call) eval.Value {
	s, ok := c.Args[0].(*eval.Slice)
	if !ok || !c.Reorder(s, func(values []eval.Value) bool {
		if slices.ContainsFunc(values, func(v eval.Value) bool { _, ok := eval.Text(v); return !ok }) {
			return false
		}
		slices.SortFunc(values, func(a, b eval.Value) int { return strings.Compare(a.(*eval.Const).Text, b.(*eval.Const).Text) })
		return true
	}) {
		shuffle(c)
	}
	return nil
}

func some(c *eval.Call, matches func(eval.Value) logic.Guard) eval.Value {
	if u, ok := c.Args[0].(*eval.Unknown); ok {
		return c.Derived(u)
	}
	found := logic.False
	if c.Items(c.Args[0], func(item eval.Value) { found = c.Logic.Or(found, c.Logic.And(matches(item), c.Guard)) }) {
		found = c.Logic.Or(found, c.Logic.Atom(logic.Lost))
	}
	return eval.Bool(found)
}

func copyMap(c *eval.Call, dst, src eval.Value) {
	if c.Entries(src, func(key *eval.Const, v eval.Value) { c.Put(dst, key, v) }) {
		c.Put(dst, eval.Lost(), eval.Lost())
	}
}

func firstNonZero(c *eval.Call) eval.Value {
	values, exact := c.Exact(c.Args[0])
	if !exact || len(c.Types) != 1 {
		c.Escape(c.Args...)
		return nil
	}
	zero := eval.Zero(c.Types[0])
	out := zero
	for _, v := range slices.Backward(values) {
		out = c.If(c.Equal(v, zero), out, v)
	}
	return out
}
