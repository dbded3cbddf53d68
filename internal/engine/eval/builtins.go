package eval

import (
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/internal/engine/logic"
)

// Measurer is a host value that has a length.
type Measurer interface{ Len() Value }

// builtins models the predeclared functions, as lowering leaves them.
type builtins struct{}

func (builtins) Func(name string) Intrinsic {
	switch name {
	case "append":
		return builtinAppend
	case "len":
		return Split(builtinLen, 0)
	case "make":
		return Split(builtinMake, 1)
	case "copy":
		return builtinCopy
	case "delete":
		return func(c *Call) Value {
			c.Put(c.Args[0], c.Args[1], nil)
			return nil
		}
	case "clear":
		return func(c *Call) Value {
			if _, ok := c.Args[0].(*Map); ok {
				c.Entries(c.Args[0], func(key *Const, _ Value) { c.Put(c.Args[0], key, nil) })
			}
			return nil
		}
	case "panic":
		return func(c *Call) Value {
			c.Exit(logic.True)
			return nil
		}
	case "recover":
		return func(*Call) Value { return Nil{} }
	}
	return func(*Call) Value { return nil }
}

func builtinAppend(c *Call) Value {
	if _, isText := c.Args[0].(*Const); isText {
		return Lost()
	}
	if IsBytes(c.Args[1]) && c.Equal(c.Len(c.Args[0]), zeroNumber) == logic.True {
		return c.Args[1] // a copy
	}
	if holdsTagged(c.Args[1]) {
		c.collected++
	}
	return c.Concat(c.Args[0], c.Args[1])
}

// IsBytes reports whether v, which is a slice, is text and not a list of items.
func IsBytes(v Value) bool {
	switch v.(type) {
	case *Const, Measurer:
		return true
	}
	return false
}

func builtinLen(c *Call) Value {
	switch v := c.Args[0].(type) {
	case Nil:
		return zeroNumber
	case *Const:
		if !v.Soft {
			return Int(len(v.Text))
		}
	case *Slice:
		return c.sliceLen(v)
	case *Map:
		return c.sliceLen(c.Keys(v))
	case *Unknown:
		n := v.exactPart("len")
		n.NonZero, n.counts, n.Watcher = v.NonZero, true, nil
		return n
	case Measurer:
		return v.Len()
	}
	return nil
}

// builtinMake makes a slice from its elements' zero value and its length.
func builtinMake(c *Call) Value {
	if u, ok := c.Args[1].(*Unknown); ok && u.lenOf != nil && u.slot == 0 {
		s := &Slice{Open: u.lenOf.Open}
		for _, it := range u.lenOf.items {
			cell := c.NewCell(c.Args[0])
			cell.born = c.Logic.And(cell.born, it.when)
			s.items = append(s.items, item{it.when, cell})
		}
		return s
	}
	n, ok := Integer(c.Args[1])
	if _, ofNumbers := c.Args[0].(*Const); !ok || n < 0 || ofNumbers && n > limit.Alternatives.Value { // such a slice is a buffer
		return &Slice{Open: true}
	}
	if n > limit.Size.Value {
		return c.AsSlice(c.CutOff(limit.Size))
	}
	zeros := make([]Value, n)
	for i := range zeros {
		zeros[i] = c.Args[0]
	}
	return c.NewSlice(zeros...)
}

func builtinCopy(c *Call) Value {
	dst, src := c.AsSlice(c.Args[0]), c.AsSlice(c.Args[1])
	c.unshare(dst)
	to, exactTo := c.present(dst)
	from, exactFrom := c.present(src)
	mirrored := len(dst.items) == len(src.items)
	for i := 0; mirrored && i < len(dst.items); i++ {
		mirrored = parallel(dst, src, i)
	}
	switch {
	case exactTo && exactFrom:
	case mirrored:
		to, from = dst.items, src.items
	default:
		c.Escape(src)
		from = c.NewSlice(make([]Value, len(to))...).items
		for _, it := range from {
			it.cell.value = Lost()
		}
	}
	for i := range min(len(to), len(from)) {
		c.Store(&Ptr{Cell: to[i].cell}, from[i].cell.value)
	}
	dst.shuffled = dst.shuffled || src.shuffled
	return nil
}

// Len returns the length of v.
func (m *Machine) Len(v Value) Value { return m.Call(&Func{Sym: "len"}, 1, v) }
