package eval

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/internal/engine/logic"
)

// Join returns the value that is each alternative's under its guard.
func (m *Machine) Join(alts ...Alt) Value {
	if len(alts) == 1 {
		return alts[0].Value
	}
	for _, alt := range alts {
		if tuple, ok := alt.Value.(Tuple); ok {
			return m.joinTuples(alts, len(tuple))
		}
	}
	flat := make([]Alt, 0, len(alts))
	add := func(when logic.Guard, v Value) {
		if when == logic.False || v == nil {
			return
		}
		for i := range flat[:min(len(flat), limit.Alternatives.Value)] {
			if same(flat[i].Value, v) {
				flat[i].When = m.Logic.Or(flat[i].When, when)
				return
			}
		}
		flat = append(flat, Alt{when, v})
	}
	for _, alt := range alts {
		if choice, ok := alt.Value.(*Choice); ok {
			for _, inner := range choice.Alts {
				add(m.Logic.And(alt.When, inner.When), inner.Value)
			}
		} else {
			add(alt.When, alt.Value)
		}
	}
	m.steps += len(flat)
	return m.merge(flat)
}

func (m *Machine) merge(alts []Alt) Value {
	var bools, lists, nils, unknowns, constants int
	for _, alt := range alts {
		switch alt.Value.(type) {
		case Bool:
			bools++
		case *Slice:
			lists++
		case Nil:
			nils++
		case *Unknown:
			unknowns++
		case *Const:
			constants++
		}
	}
	switch {
	case len(alts) == 0:
		return Lost()
	case len(alts) == 1:
		return alts[0].Value
	case bools == len(alts):
		return Bool(m.Truth(&Choice{alts}))
	case lists > 0 && lists+nils+unknowns == len(alts):
		return m.joinSlices(alts)
	case lists > 1: // as in a map's entry, which may be absent
		var slicesOnly, others []Alt
		some := logic.False
		for _, alt := range alts {
			if _, isList := alt.Value.(*Slice); isList {
				slicesOnly, some = append(slicesOnly, alt), m.Logic.Or(some, alt.When)
			} else {
				others = append(others, alt)
			}
		}
		return m.merge(append(others, Alt{some, m.joinSlices(slicesOnly)}))
	case len(alts)+3*constants > limit.Alternatives.Value: // constants count for more, since comparing them builds conditions
		return m.CutOff(limit.Alternatives, &Choice{alts})
	}
	return &Choice{alts}
}

func (m *Machine) joinTuples(alts []Alt, n int) Tuple {
	out, column := make(Tuple, n), make([]Alt, len(alts))
	for i := range out {
		for j, alt := range alts {
			column[j] = Alt{alt.When, Part(alt.Value, i)}
		}
		out[i] = m.Join(column...)
	}
	return out
}

// simplify returns a value that is v wherever given holds, with guards that do not repeat given.
func (m *Machine) simplify(v Value, given logic.Guard) Value {
	switch v := v.(type) {
	case Bool:
		return Bool(m.Logic.Simplify(logic.Guard(v), given))
	case Tuple:
		out := make(Tuple, len(v))
		for i, part := range v {
			out[i] = m.simplify(part, given)
		}
		return out
	case *Choice:
		out := &Choice{make([]Alt, len(v.Alts))}
		for i, alt := range v.Alts {
			out.Alts[i] = Alt{m.Logic.Restrict(alt.When, given), alt.Value}
		}
		return out
	}
	return v
}

// Part returns result i of a call with several.
func Part(results Value, i int) Value {
	if tuple, ok := results.(Tuple); ok && i < len(tuple) {
		return tuple[i]
	}
	return partOf(results)
}

func same(a, b Value) bool {
	switch a := a.(type) {
	case Tuple:
		return false
	case *Const:
		b, ok := b.(*Const)
		return ok && a.Text == b.Text && a.Number == b.Number && a.Soft == b.Soft
	case *Ptr:
		b, ok := b.(*Ptr)
		return ok && a.Same(b)
	case *Box:
		b, ok := b.(*Box)
		return ok && same(a.Value, b.Value) && a.Type.Identical(b.Type)
	case *Struct:
		b, ok := b.(*Struct)
		return ok && (a == b || len(a.Fields)+len(b.Fields) == 0 && a.Rest == b.Rest && a.Tag == b.Tag && a.Type.Identical(b.Type))
	}
	return a == b
}

// If returns the value that is yes where cond holds and no elsewhere.
func (m *Machine) If(cond logic.Guard, yes, no Value) Value {
	if holds, decided := m.Decide(cond); decided {
		if holds {
			return yes
		}
		return no
	}
	return m.Join(Alt{cond, yes}, Alt{cond.Not(), no})
}

// Narrow drops the alternatives of v that the current paths exclude.
func (m *Machine) Narrow(v Value) Value {
	choice, ok := v.(*Choice)
	if !ok {
		return v
	}
	excluded := func(alt Alt) bool { return !m.Logic.Compatible(m.Guard, alt.When) }
	m.steps += len(choice.Alts)
	if !slices.ContainsFunc(choice.Alts, excluded) {
		return v
	}
	return m.merge(slices.DeleteFunc(slices.Clone(choice.Alts), excluded))
}

// Each calls f for each alternative of v, under its guard, and joins the results, which may be nil.
func (m *Machine) Each(v Value, f func(Value) Value) Value {
	choice, ok := v.(*Choice)
	if !ok {
		return f(v)
	}
	results := make([]Alt, 0, len(choice.Alts))
	for _, alt := range choice.Alts {
		m.steps++
		m.Under(alt.When, func() {
			if result := f(alt.Value); result != nil {
				results = append(results, Alt{alt.When, result})
			}
		})
	}
	return m.Join(results...)
}

// Do is Each without a result.
func (m *Machine) Do(v Value, f func(Value)) {
	m.Each(v, func(v Value) Value {
		f(v)
		return nil
	})
}

// Holds returns the condition under which test holds of v.
func (m *Machine) Holds(v Value, test func(Value) logic.Guard) logic.Guard {
	choice, ok := v.(*Choice)
	if !ok {
		return test(v)
	}
	g := logic.False
	for _, alt := range choice.Alts {
		g = m.Logic.Or(g, m.Logic.And(alt.When, test(alt.Value)))
	}
	return g
}

// Truth returns the condition under which the bool v is true.
func (m *Machine) Truth(v Value) logic.Guard {
	switch v := v.(type) {
	case Bool:
		return logic.Guard(v)
	case *Unknown:
		return m.unknownEquals(v, zeroKey, v.kind()).Not()
	case *Choice:
		return m.Holds(v, m.Truth)
	}
	return m.Logic.Atom(logic.Lost)
}
