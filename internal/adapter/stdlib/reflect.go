package stdlib

import (
	"reflect"

	"github.com/opvet/opvet/internal/adapter"
	"github.com/opvet/opvet/internal/eval"
	"github.com/opvet/opvet/internal/ir"
	"github.com/opvet/opvet/internal/logic"
)

// Type is a reflect.Type.
type Type struct {
	eval.Host
	env *adapter.Env
	*ir.Type
}

// TypeOf returns t as a reflect.Type.
func TypeOf(env *adapter.Env, t *ir.Type) eval.Value {
	if t == nil || t.Kind == reflect.Invalid {
		return eval.Lost()
	}
	return &Type{env: env, Type: t}
}

// Equal implements eval.Comparer.
func (t *Type) Equal(other eval.Value, _ bool) logic.Guard {
	if u, ok := other.(*Type); ok && t.Known() && u.Known() {
		return logic.Of(t.Identical(u.Type))
	}
	if other == (eval.Nil{}) {
		return logic.False
	}
	return t.env.Logic.Atom(logic.Lost)
}

// MapKey implements eval.Keyer.
func (t *Type) MapKey() *eval.Const { return TypeKey(t.Type) }

// TypeKey is the key under which a map holds the reflect.Type t.
func TypeKey(t *ir.Type) *eval.Const { return eval.String(t.Base().Name + " " + t.String()) }

// Method implements eval.Invoker.
func (t *Type) Method(name string) eval.Value {
	return &eval.Native{Run: func(c *eval.Call) eval.Value {
		switch name {
		case "Kind":
			return eval.Int(int(t.Kind))
		case "Name":
			if t.Name != "" && len(t.Args) == 0 {
				return eval.String(t.ShortName())
			}
		}
		shape, _ := c.Shape(t.Type)
		if shape == nil {
			return eval.Lost()
		}
		switch name {
		case "Elem":
			return TypeOf(t.env, shape.Elem)
		case "NumIn":
			return eval.Int(len(shape.Args))
		case "NumOut":
			return eval.Int(len(shape.Results))
		case "In", "Out":
			list := map[string][]*ir.Type{"In": shape.Args, "Out": shape.Results}[name]
			if i, ok := eval.Integer(c.Args[0]); ok && i >= 0 && i < len(list) {
				return TypeOf(t.env, list[i])
			}
		}
		return c.Lost()
	}}
}

// A reflect.Value is modelled as the interface value that it was made from.
func reflectFuncs(env *adapter.Env) adapter.Funcs {
	typeOf := eval.Split(func(c *eval.Call) eval.Value {
		if box, ok := c.Args[0].(*eval.Box); ok {
			return TypeOf(env, box.Type)
		}
		return nil
	}, 0)
	return adapter.Funcs{
		"TypeOf": typeOf, "Value.Type": typeOf, "ValueOf": first, "Value.Interface": first,
		"TypeFor": func(c *eval.Call) eval.Value { return TypeOf(env, c.Types[0]) },
		"Value.Kind": func(c *eval.Call) eval.Value {
			return c.Call(c.Method(typeOf(c), "Kind"), 1)
		},
		"New": func(c *eval.Call) eval.Value {
			if t, ok := c.Args[0].(*Type); ok {
				return &eval.Box{Type: ir.PointerTo(t.Type), Value: c.NewPtr(eval.Zero(t.Type))}
			}
			return nil
		},
		"DeepEqual": read,
	}
}
