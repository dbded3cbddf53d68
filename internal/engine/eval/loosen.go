package eval

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/logic"
)

// loosen returns what a variable that held v may hold after other code has had it: what was there
// is kept, and more is admitted. Only with forget set does text become unknown.
func (m *Machine) loosen(v Value, forget bool) Value {
	switch v := v.(type) {
	case *Const:
		if forget || v.Number || v.Text == "" {
			return Lost()
		}
		if !v.Soft {
			soft := *v
			soft.Soft = true
			return &soft
		}
	case Bool, Nil:
		return Lost()
	case *Unknown:
		if v.sticky || !forget {
			return v
		}
		return &Unknown{Lost: v.Lost}
	case *Slice:
		if !v.Open {
			open := *v
			open.Open = true
			return &open
		}
	case *Struct:
		if fromLibrary(v) {
			return v
		}
		return m.loosenFields(v, forget)
	case *Choice:
		return m.mapAlts(v, func(v Value) Value { return m.loosen(v, forget) })
	case *Closure, *Func:
		if _, touches := m.Signature(v); !touches && forget {
			return Lost()
		}
	}
	return v
}

func (m *Machine) loosenFields(s *Struct, forget bool) *Struct {
	out := *s
	out.Fields = slices.Clone(s.Fields)
	if forget || out.Rest == nil {
		out.Rest = Lost()
	}
	for i := range out.Fields {
		out.Fields[i].Value = m.loosen(out.Fields[i].Value, forget)
	}
	return &out
}

// mapAlts changes each alternative of c. Unknown ones collapse into one.
func (m *Machine) mapAlts(c *Choice, change func(Value) Value) Value {
	alts, lost := make([]Alt, len(c.Alts)), Lost()
	for i, alt := range c.Alts {
		alts[i] = Alt{alt.When, change(alt.Value)}
		if _, unknown := alts[i].Value.(*Unknown); unknown {
			alts[i].Value = lost
		}
	}
	return m.Join(alts...)
}

// widen returns what a variable that holds v may hold after more of the same changes.
func (m *Machine) widen(v Value) Value {
	switch v := v.(type) {
	case absent:
		return m.If(m.Logic.Atom(logic.Lost), Lost(), v)
	case *Choice:
		return m.mapAlts(v, m.widen)
	case *Closure, *Func:
		return v
	}
	return m.loosen(v, true)
}

// differing returns before, with what change makes of each part that differs in after.
func (m *Machine) differing(before, after Value, change func(before, after Value) Value) Value {
	if m.steps++; same(before, after) {
		return before
	}
	old, wasStruct := before.(*Struct)
	now, isStruct := after.(*Struct)
	if !wasStruct || !isStruct {
		return change(before, after)
	}
	out := *old
	out.Rest, out.Tag, out.Fields = now.Rest, now.Tag, slices.Clone(now.Fields)
	for i, f := range out.Fields {
		var was Value = Nil{}
		if field := old.Field(f.Name); field != nil {
			was = field.Value
		}
		out.Fields[i].Value = m.differing(was, f.Value, change)
	}
	return &out
}
