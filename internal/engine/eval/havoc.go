package eval

import (
	"cmp"
	"slices"

	"github.com/opvet/opvet/internal/engine/limit"
)

// havoc returns what a variable that held v may hold after other code has had it: what was there is kept,
// and more is admitted. Only with forget set does text become unknown. The cutoff, if any, is the cause.
func (m *Machine) havoc(v Value, forget bool, cutoff *limit.Cutoff) Value {
	switch v := v.(type) {
	case *Const:
		if forget || v.Number || v.Text == "" {
			return &Unknown{cutoff: cutoff}
		}
		if !v.Soft {
			soft := *v
			soft.Soft = true
			return &soft
		}
	case Bool, Nil:
		return &Unknown{cutoff: cutoff}
	case *Unknown:
		if v.sticky || !forget && !v.free {
			return v
		}
		return &Unknown{cutoff: cmp.Or(v.cutoff, cutoff), Watcher: v.Watcher}
	case *Slice:
		if !v.Open {
			open := *v
			open.Open, open.cutoff = true, cutoff
			return &open
		}
	case *Struct:
		if m.fromLibrary(v) {
			return v
		}
		return m.havocFields(v, forget, cutoff)
	case *Choice:
		return m.mapAlts(v, cutoff, func(v Value) Value { return m.havoc(v, forget, cutoff) })
	case *Closure, *Func:
		if _, touches := m.Signature(v); !touches && forget {
			return &Unknown{cutoff: cutoff}
		}
	}
	return v
}

func (m *Machine) havocFields(s *Struct, forget bool, cutoff *limit.Cutoff) *Struct {
	out := *s
	out.Fields = slices.Clone(s.Fields)
	if forget || out.Rest == nil {
		out.Rest = &Unknown{cutoff: cutoff}
	}
	for i := range out.Fields {
		out.Fields[i].Value = m.havoc(out.Fields[i].Value, forget, cutoff)
	}
	return &out
}

// mapAlts changes each alternative of c. Unknown ones collapse into one.
func (m *Machine) mapAlts(c *Choice, cutoff *limit.Cutoff, change func(Value) Value) Value {
	alts, lost := make([]Alt, len(c.Alts)), &Unknown{cutoff: cutoff}
	for i, alt := range c.Alts {
		alts[i] = Alt{alt.When, change(alt.Value)}
		if u, unknown := alts[i].Value.(*Unknown); unknown {
			alts[i].Value, lost.Watcher = lost, cmp.Or(lost.Watcher, u.Watcher)
		}
	}
	return m.Join(alts...)
}

// widen returns what a variable that holds v may hold after more of the same changes.
func (m *Machine) widen(v Value, cutoff *limit.Cutoff) Value {
	switch v := v.(type) {
	case absent:
		return m.If(m.lostAtom(cutoff), &Unknown{cutoff: cutoff}, v)
	case *Choice:
		return m.mapAlts(v, cutoff, func(v Value) Value { return m.widen(v, cutoff) })
	case *Closure, *Func:
		return v
	}
	return m.havoc(v, true, cutoff)
}

// differing returns now, with what change makes of each part in which before and after differ.
func (m *Machine) differing(now, before, after Value, change func(now, after Value) Value) Value {
	if m.steps++; same(before, after) {
		return now
	}
	current, isStruct := now.(*Struct)
	old, wasStruct := before.(*Struct)
	changed, staysStruct := after.(*Struct)
	if !isStruct || !wasStruct || !staysStruct {
		return change(now, after)
	}
	out := *current
	out.Rest, out.Tag, out.Fields = cmp.Or(changed.Rest, current.Rest), changed.Tag, slices.Clone(current.Fields)
	for _, f := range changed.Fields {
		var was Value = Nil{}
		if field := old.Field(f.Name); field != nil {
			was = field.Value
		}
		if out.Field(f.Name) == nil {
			out.Fields = append(out.Fields, Field{f.Name, Nil{}, f.At})
		}
		field := out.Field(f.Name)
		field.Value = m.differing(field.Value, was, f.Value, change)
	}
	return &out
}
