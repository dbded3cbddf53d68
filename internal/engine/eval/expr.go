package eval

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
)

// Asserter is a host value that stands for an interface value.
type Asserter interface {
	// Assert returns the value as a t, and when it is one. checked is set when a failure does not panic.
	Assert(t *ir.Type, checked bool, at ir.Loc) (Value, logic.Guard)
}

func (m *Machine) eval(n *ir.Node) Value {
	m.steps++
	switch n.Op {
	case ir.String:
		return &Const{Text: n.S, At: m.here(n.Pos), Form: n.Flags & (ir.Literal | ir.Raw)}
	case ir.Number:
		return &Const{Text: n.S, Number: true, At: m.here(n.Pos)}
	case ir.Bool:
		return Truth(n.N != 0)
	case ir.Zero:
		return m.zero(n)
	case ir.Local:
		cell := m.local(n.N)
		if n.Has(ir.Reassigned) {
			return m.reassigned(m.Narrow(cell.value), cell)
		}
		return m.Narrow(cell.value)
	case ir.Global:
		return m.Variable(n.S)
	case ir.FuncRef:
		return m.funcRef(n)
	case ir.Invoke:
		return m.Method(m.eval(n.Kids[0]), n.S)
	case ir.Func:
		return m.closure(n)
	case ir.Call:
		return m.call(n)
	case ir.Field:
		return m.field(n)
	case ir.Deref:
		return m.load(m.eval(n.Kids[0]), m.here(n.Pos))
	case ir.Addr:
		return m.address(n.Kids[0], true)
	case ir.Index:
		return m.index(m.eval(n.Kids[0]), m.eval(n.Kids[1]))
	case ir.Lookup:
		v, has := m.lookUp(n)
		return withOK(n, v, has)
	case ir.Reslice:
		v, low, high := m.eval(n.Kids[0]), m.optional(n.Kids[1]), m.optional(n.Kids[2])
		return m.Each(v, func(v Value) Value { return m.reslice(v, low, high) })
	case ir.StructLit, ir.SliceLit, ir.MapLit:
		return m.literal(n)
	case ir.Box:
		return m.box(m.subst(n.T), m.eval(n.Kids[0]))
	case ir.Assert:
		return m.assert(n)
	case ir.Convert:
		t := m.subst(n.T)
		return m.Each(m.eval(n.Kids[0]), func(v Value) Value { return convert(v, t) })
	case ir.Binary:
		return m.binary(n)
	case ir.Not:
		return Bool(m.Truth(m.eval(n.Kids[0])).Not())
	case ir.Seq:
		m.exec(n.Kids[0])
		return m.eval(n.Kids[1])
	}
	for _, kid := range n.Kids {
		m.Escape(m.eval(kid))
	}
	return Lost()
}

func (m *Machine) optional(n *ir.Node) Value {
	if n == nil {
		return nil
	}
	return m.eval(n)
}

func withOK(n *ir.Node, v Value, ok logic.Guard) Value {
	if n.Has(ir.CommaOK) {
		return Tuple{v, Bool(ok)}
	}
	return v
}

func (m *Machine) field(n *ir.Node) Value {
	var s, holder Value
	if operand := n.Kids[0]; operand.Op == ir.Deref {
		holder = m.eval(operand.Kids[0])
		s = m.load(holder, m.here(operand.Pos))
	} else {
		s = m.eval(operand)
	}
	noteRead(s, n.S)
	v := m.Field(s, n.S, m.subst(n.T))
	if ptr, ok := holder.(*Ptr); ok && n.Has(ir.Reassigned) {
		return m.reassigned(v, ptr.Cell)
	}
	return v
}

func noteRead(v Value, field string) {
	switch v := v.(type) {
	case *Struct:
		if v.Tag != nil {
			v.Tag.Read(field)
		}
	case *Choice:
		for _, alt := range v.Alts {
			noteRead(alt.Value, field)
		}
	}
}

func (m *Machine) zero(n *ir.Node) Value {
	v := Zero(m.subst(n.T))
	if s, ok := v.(*Struct); ok {
		s.At = m.here(n.Pos)
		m.tag(s)
	}
	return v
}

func (m *Machine) tag(s *Struct) {
	if tagger, ok := m.Libraries[s.Type.PkgPath()].(Tagger); ok {
		s.Tag = tagger.Tag(s)
	}
}

func (m *Machine) literal(n *ir.Node) Value {
	switch n.Op {
	case ir.StructLit:
		s := &Struct{Type: m.subst(n.T), Fields: make([]Field, len(n.Kids)), At: m.here(n.Pos)}
		for i, entry := range n.Kids {
			s.Fields[i] = Field{entry.S, m.eval(entry.Kids[0]), m.here(entry.Pos)}
		}
		if m.tag(s); n.Has(ir.Touches) {
			m.credit(s) // it may be a command or a tool in the program's own type
		}
		if m.OnGroup != nil && s.Tag == nil && len(s.Fields) > 1 && m.frame.code.Has(ir.Uses) {
			m.OnGroup(m.frame.decl, s)
		}
		return s
	case ir.SliceLit:
		s := m.NewSlice(m.evalAll(n.Kids)...)
		s.At = m.here(n.Pos)
		return s
	}
	mp := m.NewMap()
	mp.At = m.here(n.Pos)
	for i := 0; i < len(n.Kids); i += 2 {
		m.Put(mp, m.eval(n.Kids[i]), m.eval(n.Kids[i+1]))
	}
	return mp
}

func (m *Machine) evalAll(nodes []*ir.Node) []Value {
	values := make([]Value, len(nodes))
	for i, n := range nodes {
		values[i] = m.eval(n)
	}
	return values
}

// address returns a pointer to the place n. With kept set, the pointer may outlive the statement.
func (m *Machine) address(n *ir.Node, kept bool) Value {
	switch n.Op {
	case ir.Local:
		cell := m.local(n.N)
		cell.private = cell.private && !kept
		return &Ptr{Cell: cell}
	case ir.Global:
		return &Ptr{Cell: m.global(n.S)}
	case ir.Deref:
		return m.pointer(m.eval(n.Kids[0]), m.here(n.Pos))
	case ir.Field:
		return m.Each(m.address(n.Kids[0], kept), func(p Value) Value {
			ptr, ok := p.(*Ptr)
			if !ok {
				return p
			}
			field := ptr.Field(n.S)
			if kept {
				m.materialise(field, m.subst(n.T))
			}
			return field
		})
	case ir.Index:
		v, index := m.eval(n.Kids[0]), m.eval(n.Kids[1])
		return m.Each(v, func(v Value) Value {
			if s, ok := v.(*Slice); ok {
				m.unshare(s)
				return m.Each(index, func(index Value) Value { return m.element(s, index) })
			}
			return m.pointer(partOf(v), ir.Loc{})
		})
	}
	return m.NewPtr(m.eval(n))
}

// materialise gives a field that was never set its zero value, since a pointer to it does not know its type.
func (m *Machine) materialise(field *Ptr, t *ir.Type) {
	if m.Load(field) == (Nil{}) && Zero(t) != (Nil{}) {
		m.write(field.Cell, m.update(field.Cell.value, field.Path, nil, ir.Loc{}, func(old Value) Value { return m.typed(old, t) }))
	}
}

func (m *Machine) index(v, index Value) Value {
	return m.Each(v, func(v Value) Value {
		return m.Each(index, func(index Value) Value {
			switch v := v.(type) {
			case *Slice:
				return m.Load(m.element(v, index))
			case *Const:
				if i, ok := Integer(index); ok && i >= 0 && i < len(v.Text) {
					return Int(int(v.Text[i]))
				}
			case *Unknown:
				if i, ok := index.(*Const); ok {
					m.demand(v, i, 0)
					return v.exactPart("[" + i.Text)
				}
			}
			return partOf(v)
		})
	})
}

func (m *Machine) box(t *ir.Type, v Value) Value {
	if t.Kind == reflect.Interface {
		return v
	}
	return m.Each(v, func(v Value) Value { return &Box{t, v} })
}

func convert(v Value, t *ir.Type) Value {
	switch v := v.(type) {
	case *Struct:
		out := *v
		out.Type = t
		return &out
	case *Const:
		if v.Number && t.Kind == reflect.String {
			return Lost()
		}
		if v.Number && t.Kind < reflect.Float32 && strings.Contains(v.Text, ".") {
			if x, err := strconv.ParseFloat(v.Text, 64); err == nil && t.Kind != reflect.Invalid && 0 <= x && x < 1<<31 {
				return Int(int(x))
			}
			return Lost()
		}
	case *Slice, Nil:
		if t.Kind == reflect.String {
			return Lost()
		}
	}
	return v
}

func (m *Machine) assert(n *ir.Node) Value {
	t, checked := m.subst(n.T), n.Has(ir.CommaOK)
	return m.Each(m.eval(n.Kids[0]), func(v Value) Value {
		ok := logic.False
		switch x := v.(type) {
		case Asserter:
			v, ok = x.Assert(t, checked, m.here(n.Pos))
			return withOK(n, v, ok)
		case Nil:
		case *Box:
			if ok = m.holdsType(x, t); t.Kind != reflect.Interface {
				v = x.Value
			}
		case *Unknown:
			return withOK(n, v, m.Truth(x.part("."+t.Name+t.String())))
		default:
			ok = m.Logic.Atom(logic.Lost)
		}
		if !checked {
			return m.If(ok, v, Lost())
		}
		return Tuple{m.If(ok, v, Zero(t)), Bool(ok)}
	})
}

func (m *Machine) holdsType(box *Box, t *ir.Type) logic.Guard {
	if !t.Known() || !box.Type.Known() {
		return m.Logic.Atom(logic.Lost)
	}
	if t.Kind != reflect.Interface {
		return logic.Of(box.Type.Identical(t))
	}
	for _, method := range t.Fields {
		if fn, certain := m.method(box.Type, box.Value, method.Name, nil); fn == nil {
			if certain {
				return logic.False
			}
			return m.Logic.Atom(logic.Lost)
		}
	}
	return logic.True
}
