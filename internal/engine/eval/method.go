package eval

import (
	"reflect"
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
)

// Invoker is a host value that stands for an interface value with methods.
type Invoker interface {
	// Method returns the bound method, or nil when it is unknown.
	Method(name string) Value
}

// Method returns the named method of the interface value v, bound to it.
func (m *Machine) Method(v Value, name string) Value {
	return m.Each(v, func(v Value) Value {
		var fn Value
		switch v := v.(type) {
		case *Box:
			fn, _ = m.method(v.Type, v.Value, name, nil)
		case Invoker:
			fn = v.Method(name)
		case *Unknown:
			return v.part("()")
		}
		if fn == nil {
			return &Func{Sym: "?." + name, Recv: v}
		}
		return fn
	})
}

// method finds a method of v, whose type is t. Without one, certain tells whether t surely has none.
// outer names the types that embed t.
func (m *Machine) method(t *ir.Type, v Value, name string, outer []string) (fn Value, certain bool) {
	base := t.Base()
	if base.Name == "" {
		return nil, base.Kind != reflect.Struct && base.Kind != reflect.Invalid
	}
	bound := &Func{Sym: base.Name + "." + name, Types: base.Args, Recv: v}
	if d := m.targetOf(bound).decl; d != nil {
		if t != base && !d.Has(ir.PtrRecv) {
			bound.Recv = m.Load(v)
		}
		return bound, true
	}
	if len(outer) == 0 && m.Libraries[base.PkgPath()] != nil && t != base {
		return bound, true
	}
	set := m.Program.Decl(ir.MethodsOf(base.Name))
	if embedsItself := slices.Contains(outer, base.Name); set == nil || embedsItself {
		return nil, embedsItself
	}
	certain = true
	var guess Value // an embedded interface or library type, which may have the method
	for _, member := range set.Code().Kids {
		if member.Op == ir.Invoke {
			if member.S == name {
				return bound, true
			}
			continue
		}
		ft, field := m.embedded(t, v, member)
		switch promoted, sure := m.method(ft, field, name, append(slices.Clip(outer), base.Name)); {
		case promoted != nil:
			return promoted, true
		case ft.Kind == reflect.Interface:
			certain, guess = false, m.Method(field, name)
		case m.Libraries[ft.Base().PkgPath()] != nil:
			certain = false
			guess, _ = m.method(ft, field, name, nil)
		default:
			certain = certain && sure
		}
	}
	return guess, certain
}

// embedded returns an embedded field of v, by pointer if v is one, with its type.
func (m *Machine) embedded(t *ir.Type, v Value, member *ir.Node) (*ir.Type, Value) {
	ft := member.T.Subst(t.Base().Args)
	if t.Kind != reflect.Pointer {
		return ft, m.Field(v, member.S, ft)
	}
	if ptr, ok := v.(*Ptr); ok && ft.Kind != reflect.Pointer && ft.Kind != reflect.Interface {
		return ir.PointerTo(ft), m.FieldPointer(ptr, member.S, ft)
	}
	return ft, m.Field(m.Load(v), member.S, ft)
}

// FieldPointer returns a pointer to a field, of type t, of the struct that p points to.
func (m *Machine) FieldPointer(p *Ptr, name string, t *ir.Type) *Ptr {
	field := p.Field(name)
	m.materialise(field, t)
	return field
}

// Shape returns the structure of t with its type arguments filled in, and for a named type its
// declaration. It returns nil for a named type whose structure is not carried.
func (m *Machine) Shape(t *ir.Type) (*ir.Type, *ir.Decl) {
	if t.Name == "" {
		return t, nil
	}
	d := m.Program.Decl(ir.ShapeOf(t.Name))
	if d == nil {
		return nil, nil
	}
	return d.Code().T.Subst(t.Args), d
}
