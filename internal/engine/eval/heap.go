package eval

import (
	"reflect"
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
)

// Cell is a variable, a slice element or a map entry.
type Cell struct {
	value   Value
	born    logic.Guard
	region  int32  // the region that made it, or has logged it since
	made    int32  // the region that made it
	stamp   uint32 // of the last exposure that reached it
	private bool   // a local that only its own frame can reach
	public  bool   // it is, or is within, a variable that other packages can reach
	foreign bool   // unknown code can reach it
}

// Derefer is a host value that stands for a pointer.
type Derefer interface {
	// Deref returns the pointer to follow instead.
	Deref(at ir.Loc) Value
}

// Fielder is a host value that stands for a struct.
type Fielder interface {
	// Field returns the field's value, or nil when it is unknown.
	Field(name string) Value
}

// Observer is a Tag that wants to see its struct after each store to a field.
type Observer interface{ Stored(s *Struct) }

// NewCell returns a new variable.
func (m *Machine) NewCell(v Value) *Cell {
	return &Cell{value: v, born: m.Guard, region: m.region.id, made: m.region.id}
}

// NewPtr returns a pointer to a new variable.
func (m *Machine) NewPtr(v Value) *Ptr { return &Ptr{Cell: m.NewCell(v)} }

// Permanent returns a pointer to a new variable that has been there all along.
func Permanent(v Value) *Ptr { return &Ptr{Cell: &Cell{value: v, born: logic.True, region: permanent}} }

// Static returns a pointer to a new variable that behaves as a package-level one does.
func Static(v Value) *Ptr { return &Ptr{Cell: &Cell{value: v, born: logic.True}} }

// Load returns what the pointer v points to.
func (m *Machine) Load(v Value) Value { return m.load(v, ir.Loc{}) }

func (m *Machine) load(v Value, at ir.Loc) Value {
	out := m.Each(m.pointer(v, at), func(p Value) Value {
		ptr, ok := p.(*Ptr)
		if !ok {
			return nil // a nil pointer: the path ends here, or the evaluator is wrong about it
		}
		v := m.Narrow(ptr.Cell.value)
		for _, name := range ptr.Path {
			v = m.Field(v, name, nil)
		}
		return v
	})
	if out == nil {
		return Lost()
	}
	return out
}

// pointer resolves v to Ptrs where it can.
func (m *Machine) pointer(v Value, at ir.Loc) Value {
	switch v := v.(type) {
	case *Choice:
		return m.Each(v, func(v Value) Value { return m.pointer(v, at) })
	case *Unknown:
		if v.target == nil {
			v.target = &Cell{value: v.derive(), born: logic.True, region: m.region.id, foreign: true}
		}
		return &Ptr{Cell: v.target}
	case Derefer:
		return m.pointer(v.Deref(at), at)
	}
	return v
}

// Field returns a field of the struct v. The field's type t gives its zero value; without one,
// a field that was never set comes back as Nil.
func (m *Machine) Field(v Value, name string, t *ir.Type) Value {
	switch v := v.(type) {
	case *Struct:
		if f := v.Field(name); f != nil {
			return m.typed(m.Narrow(f.Value), t)
		}
		if v.Rest != nil {
			return v.Rest.part(name)
		}
	case Nil:
	case *Choice:
		return m.Each(v, func(v Value) Value { return m.Field(v, name, t) })
	case *Unknown:
		return v.part(name)
	case Fielder:
		if field := v.Field(name); field != nil {
			return field
		}
		return Lost()
	default:
		return Lost()
	}
	if t == nil {
		return Nil{}
	}
	return Zero(t)
}

// reassigned returns v, which is the value of a place in c that its package assigns somewhere.
// If v looks unset, and c is older than code that runs repeatedly, an earlier run may have set it.
func (m *Machine) reassigned(v Value, c *Cell) Value {
	if c.made >= m.repeatedSince {
		return v
	}
	unset := v == Nil{} || v == Truth(false)
	switch v := v.(type) {
	case *Const:
		unset = v.Text == "" || v.Number && v.Text == "0"
	case *Slice:
		unset = len(v.items) == 0
	case *Map:
		if v.Empty() {
			m.open(v)
		}
	}
	if unset {
		return Lost()
	}
	return v
}

// Store assigns v to what the pointer p points to, on the current paths.
func (m *Machine) Store(p, v Value) {
	m.store(p, v, nil, ir.Loc{})
}

// StoreField assigns v, which is written at at, to a field of the struct that p points to.
func (m *Machine) StoreField(p Value, path []string, v Value, at ir.Loc) {
	m.Do(m.pointer(p, at), func(p Value) {
		if ptr, ok := p.(*Ptr); ok {
			p = &Ptr{ptr.Cell, slices.Concat(ptr.Path, path)}
		}
		m.store(p, v, nil, at)
	})
}

// store is Store; types holds those of the innermost fields on the way, where they are known.
func (m *Machine) store(p, v Value, types []*ir.Type, at ir.Loc) {
	m.Do(m.pointer(p, at), func(p Value) {
		ptr, ok := p.(*Ptr)
		if !ok {
			m.Escape(v)
			return
		}
		if ptr.Cell.foreign {
			m.Escape(v)
		}
		m.set(ptr.Cell, m.update(ptr.Cell.value, ptr.Path, types, at, func(old Value) Value { return m.assigned(ptr.Cell, old, v) }))
	})
}

func (m *Machine) set(c *Cell, v Value) {
	if c.stamp != 0 {
		m.exposure.renew()
	}
	if m.write(c, v); c.public && !m.exposure.quiet {
		m.Expose(Exposure{How: Used}, v) // a registry's owner will put it to use
	}
}

// assigned returns what a place in c holds after v is assigned to it on the current paths.
func (m *Machine) assigned(c *Cell, old, v Value) Value {
	if u, ok := old.(*Unknown); ok && u.sticky && !c.private {
		m.Escape(v)
		return old
	}
	if c.born == m.Guard {
		return v
	}
	live := m.live
	if c.private {
		live = m.frame.live
	}
	elsewhere := m.Logic.And(m.Logic.And(c.born, live), m.Guard.Not())
	if elsewhere == logic.False {
		return v
	}
	return m.Join(Alt{elsewhere, old}, Alt{m.Guard, v})
}

// update returns v with the field at path replaced by what change makes of it.
func (m *Machine) update(v Value, path []string, types []*ir.Type, at ir.Loc, change func(Value) Value) Value {
	if len(path) == 0 {
		return change(v)
	}
	var s *Struct
	switch v := v.(type) {
	case *Struct:
		s = v
	case *Choice:
		alts := make([]Alt, len(v.Alts))
		for i, alt := range v.Alts {
			if alts[i] = alt; m.Logic.Compatible(m.Guard, alt.When) {
				alts[i].Value = m.update(alt.Value, path, types, at, change)
			}
		}
		return &Choice{alts}
	case Nil:
		s = &Struct{Type: ir.Basic(reflect.Struct)}
	case *Unknown:
		s = &Struct{Type: ir.Basic(reflect.Struct), Rest: v}
	default:
		m.Escape(v)
		s = &Struct{Type: ir.Basic(reflect.Struct), Rest: Lost()}
	}
	var old Value = Nil{}
	setAt := at
	switch field := s.Field(path[0]); {
	case field != nil:
		old = field.Value
		if len(path) > 1 || !at.Valid() {
			setAt = field.At
		}
	case s.Rest != nil:
		old = s.Rest.part(path[0])
	case len(path) <= len(types):
		old = Zero(types[len(types)-len(path)])
	}
	s = s.With(Field{path[0], m.update(old, path[1:], types, at, change), setAt})
	if observer, ok := s.Tag.(Observer); ok {
		observer.Stored(s)
	}
	return s
}

// Bind tells that the command line sets what p points to, at a time that is not known.
func (m *Machine) Bind(p Value) {
	m.Do(Unbox(p), func(p Value) {
		if ptr, ok := p.(*Ptr); ok {
			m.write(ptr.Cell, m.update(ptr.Cell.value, ptr.Path, nil, ir.Loc{}, func(Value) Value { return &Unknown{free: true, sticky: true} }))
		}
	})
}

// typed replaces the Nil that stands for a field that was never set by the zero value of its type.
func (m *Machine) typed(v Value, t *ir.Type) Value {
	if t == nil || t.Kind >= reflect.Chan && t.Kind <= reflect.Slice {
		return v
	}
	switch v.(type) {
	case Nil:
		return Zero(t)
	case *Choice:
		return m.Each(v, func(v Value) Value { return m.typed(v, t) })
	}
	return v
}

// Object calls f with each struct of a library that the pointer v may point to. One that has no
// tag of type T gets the one that adopt makes; known is clear when the struct came from unknown code.
func Object[T Tag](m *Machine, v Value, t *ir.Type, adopt func(known bool) T, f func(T, *Ptr) Value) Value {
	return m.Each(m.pointer(Unbox(v), ir.Loc{}), func(p Value) Value {
		ptr, ok := p.(*Ptr)
		if !ok {
			return nil
		}
		return m.Each(m.Load(ptr), func(v Value) Value {
			s, isStruct := v.(*Struct)
			if isStruct {
				if tag, ok := s.Tag.(T); ok {
					return f(tag, ptr)
				}
			} else if s = new(Struct); v != (Nil{}) {
				if s.Rest, ok = v.(*Unknown); !ok {
					s.Rest = Lost()
				}
			}
			tag := adopt(s.Rest == nil)
			m.Retag(ptr, &Struct{Type: t, Fields: s.Fields, Rest: s.Rest, At: s.At}, tag)
			return f(tag, ptr)
		})
	})
}

// Retag makes ptr point to s under a new identity.
func (m *Machine) Retag(ptr *Ptr, s *Struct, tag Tag) {
	tagged := *s
	tagged.Tag = tag
	m.write(ptr.Cell, m.update(ptr.Cell.value, ptr.Path, nil, ir.Loc{}, func(old Value) Value {
		if _, ok := old.(*Choice); ok {
			return m.Join(Alt{m.Guard, &tagged}, Alt{m.Guard.Not(), old})
		}
		return &tagged
	}))
}
