package reflector

import (
	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
)

// orderedMaps are the packages that invopop/jsonschema has kept a schema's properties in.
// An ordered map is modelled as a pointer to a map, since the evaluator's maps keep their order.
var orderedMaps = []string{"github.com/wk8/go-ordered-map/v2", "github.com/pb33f/ordered-map/v2"}

func entries(m *eval.Machine, v eval.Value) eval.Value {
	if _, isMap := v.(*eval.Map); isMap || v == (eval.Nil{}) {
		return v
	}
	return m.Load(v)
}

func newOrderedMap(c *eval.Call) eval.Value { return c.NewPtr(c.NewMap()) }

var orderedMapFuncs = adapter.Funcs{
	"New":            newOrderedMap,
	"OrderedMap.Len": func(c *eval.Call) eval.Value { return c.Len(entries(c.Machine, c.Args[0])) },
	"OrderedMap.Set": func(c *eval.Call) eval.Value {
		c.Put(entries(c.Machine, c.Args[0]), c.Args[1], c.Args[2])
		return nil
	},
	"OrderedMap.Delete": func(c *eval.Call) eval.Value {
		c.Put(entries(c.Machine, c.Args[0]), c.Args[1], nil)
		return nil
	},
	"OrderedMap.Get": get, "OrderedMap.Load": get,
	"OrderedMap.Value":      func(c *eval.Call) eval.Value { return eval.Part(get(c), 0) },
	"OrderedMap.FromOldest": func(c *eval.Call) eval.Value { return entries(c.Machine, c.Args[0]) },
	"OrderedMap.Oldest":     oldest,
	"Pair.Next":             func(c *eval.Call) eval.Value { return c.Field(c.Load(c.Args[0]), "next", nil) },
}

func get(c *eval.Call) eval.Value {
	v, has := c.Lookup(entries(c.Machine, c.Args[0]), c.Args[1], eval.Nil{}, ir.Loc{})
	return eval.Tuple{v, eval.Bool(has)}
}

// oldest returns the first of a chain of pairs.
func oldest(c *eval.Call) eval.Value {
	var first eval.Value = eval.Nil{}
	var last *eval.Ptr
	guard, certain := c.Guard, true
	open := c.Entries(entries(c.Machine, c.Args[0]), func(key *eval.Const, v eval.Value) {
		pair := c.NewPtr(&eval.Struct{Type: adapter.StructType(orderedMaps[0], "Pair"), Fields: []eval.Field{{Name: "Key", Value: key}, {Name: "Value", Value: v}}})
		if last == nil {
			first = pair
		} else {
			c.Store(last.Field("next"), pair)
		}
		last, certain = pair, certain && c.Guard == guard
	})
	if open || !certain {
		c.Escape(c.Args[0])
		return eval.Lost()
	}
	return first
}
