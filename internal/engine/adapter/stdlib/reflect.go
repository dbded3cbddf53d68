package stdlib

import (
	"go/token"
	"reflect"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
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
		case "NumField":
			return eval.Int(len(shape.Fields))
		case "Field":
			if i, ok := eval.Integer(c.Args[0]); ok && i >= 0 && i < len(shape.Fields) {
				return t.field(shape.Fields[i])
			}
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

// field returns f as a reflect.StructField.
func (t *Type) field(f ir.StructField) eval.Value {
	_, decl := t.env.Shape(t.Type)
	at := ir.Loc{Decl: decl, Pos: f.Pos}
	return &eval.Struct{Type: adapter.StructType("reflect", "StructField"), Rest: eval.Lost(), Fields: []eval.Field{
		{Name: "Name", Value: &eval.Const{Text: f.Name, At: at}}, {Name: "Tag", Value: &eval.Const{Text: string(f.Tag), At: at}},
		{Name: "Type", Value: TypeOf(t.env, f.Type)}, {Name: "Anonymous", Value: eval.Truth(f.Embedded)},
	}}
}

// variable is an addressable reflect.Value. Any other is modelled as the interface value that it was made from.
type variable struct {
	eval.Host
	machine  *eval.Machine
	t        *ir.Type
	ptr      *eval.Ptr
	settable bool
}

// Expose implements eval.Exposer.
func (v *variable) Expose(how eval.Exposure) { v.machine.Expose(how, v.ptr) }

// onVariable models a method of an addressable reflect.Value. For f to give nil means that it is not known.
func onVariable(f func(*eval.Call, *variable) eval.Value) eval.Intrinsic {
	return eval.Split(func(c *eval.Call) eval.Value {
		if v, ok := c.Args[0].(*variable); ok {
			if result := f(c, v); result != nil {
				return result
			}
		}
		c.Escape(c.Args...)
		return c.Lost()
	}, 0)
}

// methodByName finds only the methods that bind a flag to a variable, which tables of flags name in strings.
func methodByName(c *eval.Call) eval.Value {
	box, isBox := c.Args[0].(*eval.Box)
	name, known := eval.Text(c.Args[1])
	if !isBox || !known || box.Type.Base().Name != library.Pflag+".FlagSet" || !strings.HasSuffix(strings.TrimSuffix(name.Text, "P"), "Var") {
		c.Escape(c.Args...)
		return c.Lost()
	}
	least := 3 + len(name.Text) - len(strings.TrimSuffix(name.Text, "P")) // the variable, a name, any shorthand, and the usage
	return &eval.Native{Holds: c.Args, Run: func(c *eval.Call) eval.Value {
		if args, exact := c.Exact(c.Args[0]); exact && len(args) >= least && !strings.Contains(name.Text, "Func") {
			c.Call(c.Method(box, name.Text), 0, args...)
		} else {
			c.Escape(box, c.Args[0])
		}
		return c.Lost()
	}}
}

// callMethod calls what methodByName has found.
func callMethod(c *eval.Call) eval.Value {
	if method, ok := c.Args[0].(*eval.Native); ok {
		return c.Call(method, 1, c.Args[1])
	}
	c.Escape(c.Args...)
	return c.Lost()
}

func reflectFuncs(env *adapter.Env) adapter.Funcs {
	typeOf := eval.Split(func(c *eval.Call) eval.Value {
		switch v := c.Args[0].(type) {
		case *eval.Box:
			return TypeOf(env, v.Type)
		case *variable:
			return TypeOf(env, v.t)
		}
		return nil
	}, 0)
	ofType := func(method string) eval.Intrinsic {
		return func(c *eval.Call) eval.Value { return c.Call(c.Method(c.OrUnknown(typeOf(c)), method), 1) }
	}
	elem := eval.Split(func(c *eval.Call) eval.Value {
		if box, ok := c.Args[0].(*eval.Box); ok && box.Type.Elem != nil {
			if ptr, ok := box.Value.(*eval.Ptr); ok {
				return &variable{machine: c.Machine, t: box.Type.Elem, ptr: ptr, settable: true}
			}
		}
		c.Escape(c.Args...)
		return eval.Lost()
	}, 0)
	settable := onVariable(func(_ *eval.Call, v *variable) eval.Value { return eval.Truth(v.settable) })
	lookup := texts(2, func(_ *eval.Call, s []*eval.Const) eval.Value {
		value, ok := reflect.StructTag(s[0].Text).Lookup(s[1].Text)
		return eval.Tuple{s[0].Derive(value), eval.Truth(ok)}
	})
	return adapter.Funcs{
		"TypeOf": typeOf, "Value.Type": typeOf, "ValueOf": first, "Value.Elem": elem, "Indirect": elem,
		"Value.Kind": ofType("Kind"), "Value.NumField": ofType("NumField"), "Value.CanSet": settable, "Value.CanInterface": settable,
		"Value.Field": onVariable(func(c *eval.Call, v *variable) eval.Value {
			shape, _ := c.Shape(v.t)
			i, ok := eval.Integer(c.Args[1])
			if shape == nil || !ok || i < 0 || i >= len(shape.Fields) {
				return nil
			}
			f := shape.Fields[i]
			return &variable{machine: c.Machine, t: f.Type, ptr: c.FieldPointer(v.ptr, f.Name, f.Type), settable: token.IsExported(f.Name)}
		}),
		"Value.Addr": onVariable(func(_ *eval.Call, v *variable) eval.Value { return &eval.Box{Type: ir.PointerTo(v.t), Value: v.ptr} }),
		"Value.Interface": eval.Split(func(c *eval.Call) eval.Value {
			v, ok := c.Args[0].(*variable)
			switch {
			case !ok:
				return c.Args[0]
			case v.t.Kind == reflect.Interface:
				return c.Load(v.ptr)
			}
			return &eval.Box{Type: v.t, Value: c.Load(v.ptr)}
		}, 0),
		"Value.IsNil": eval.Split(func(c *eval.Call) eval.Value {
			if v, ok := c.Args[0].(*variable); ok {
				return eval.Bool(c.Equal(c.Load(v.ptr), eval.Nil{}))
			}
			return eval.Bool(c.Equal(eval.Unbox(c.Args[0]), eval.Nil{}))
		}, 0),
		"Value.MethodByName": eval.Split(methodByName, 0, 1), "Value.Call": eval.Split(callMethod, 0),
		"StructTag.Lookup": lookup,
		"StructTag.Get":    func(c *eval.Call) eval.Value { return eval.Part(c.OrUnknown(lookup(c)), 0) },
		"StructField.IsExported": func(c *eval.Call) eval.Value {
			if name, ok := eval.Text(c.Field(c.Args[0], "Name", nil)); ok {
				return eval.Truth(token.IsExported(name.Text))
			}
			return nil
		},
		"TypeFor": func(c *eval.Call) eval.Value { return TypeOf(env, c.Types[0]) },
		"New": func(c *eval.Call) eval.Value {
			if t, ok := c.Args[0].(*Type); ok {
				return &eval.Box{Type: ir.PointerTo(t.Type), Value: c.NewPtr(eval.Zero(t.Type))}
			}
			return nil
		},
		"MakeFunc": func(c *eval.Call) eval.Value { // its type is known, and what it does is not
			c.Escape(c.Args[1])
			if t, ok := c.Args[0].(*Type); ok {
				return &eval.Box{Type: t.Type, Value: &eval.Unknown{NonZero: true}}
			}
			return nil
		},
		"DeepEqual": read,
	}
}
