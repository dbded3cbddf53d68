package eval

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
)

// A List is a slice that the user gives, and that remembers how long the program needs it to be.
type List struct {
	Value, Length *Unknown
	Demands       []Demand
	// Vague is set once the program has done anything with the list but index it and compare its length
	// with constants. It may know the length by then in a way that no guard shows, so no more demands are recorded.
	Vague bool
}

// A Demand is an index or a slice expression that panics on a list shorter than Length.
type Demand struct {
	Length int
	When   logic.Guard
	At     ir.Loc
	Trace  *ir.Trace
}

// NewList returns a list of any length.
func (m *Machine) NewList() *List {
	l := new(List)
	l.Length = &Unknown{free: true, counts: true, list: l}
	empty := m.Equal(l.Length, zeroNumber)
	l.Value = &Unknown{free: true, list: l, askedZero: true, zero: empty, other: empty}
	m.list = l
	return l
}

// checked tells that the program asks whether err is nil. If the length of the list decides whether that is
// an error that is not known, it may well be the complaint about the length, and never be nil.
func (m *Machine) checked(err *Choice) {
	l := m.list
	if l == nil || l.Vague {
		return
	}
	asked := m.Logic.Support(l.Length.other)
	for _, t := range l.Length.thresholds {
		asked = append(asked, m.Logic.Support(t.below)...)
	}
	l.Vague = slices.ContainsFunc(err.Alts, func(alt Alt) bool {
		u, unknown := alt.Value.(*Unknown)
		return unknown && !u.NonZero && m.Logic.Support(alt.When).Meets(asked)
	})
}

// demand records that u, if it is a list, must be longer than index plus offset.
func (m *Machine) demand(u *Unknown, index Value, offset int) {
	if i, ok := Integer(index); ok && u.list != nil && !u.list.Vague {
		u.list.Demands = append(u.list.Demands, Demand{i + offset + 1, m.Guard, Unbox(index).(*Const).At, m.Trace})
	}
}

// exactPart is part, for a question whose answer tells nothing about the length of a list that guards do not.
func (u *Unknown) exactPart(name string) *Unknown {
	if u.list == nil {
		return u.part(name)
	}
	if name == "len" {
		return u.list.Length
	}
	vague := u.list.Vague
	part := u.part(name)
	u.list.Vague = vague
	return part
}

// blur tells that something is made of u that may depend on its length.
func (u *Unknown) blur() {
	if u.list != nil {
		u.list.Vague = true
	}
}
