package eval

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
)

// A List is a slice that the user gives, and that tells how long the program needs it to be.
type List struct {
	Value, Length *Unknown
	onDemand      func(Demand)
	// Vague is set once the program has done anything with the list but index it and compare its length
	// with constants. It may know the length by then in a way that no guard shows, so no more demands are told.
	Vague bool
}

// A Demand is an index or a slice expression that panics on a list shorter than Length.
type Demand struct {
	Length int
	At     ir.Loc
}

// NewList returns a list of any length, which becomes that of the current root.
func (m *Machine) NewList(onDemand func(Demand)) *List {
	l := &List{onDemand: onDemand}
	m.root.list = l
	l.Length = &Unknown{free: true, counts: true, list: l}
	empty := m.Equal(l.Length, zeroNumber)
	l.Value = &Unknown{free: true, list: l, askedZero: true, zero: empty, other: empty}
	return l
}

// decides reports whether g rests on a question about the length of the current root's list, while that is not vague.
func (m *Machine) decides(g logic.Guard) bool {
	l := m.root.list
	if l == nil || l.Vague {
		return false
	}
	atoms := m.Logic.Support(g)
	meets := func(asked logic.Guard) bool { return atoms.Meets(m.Logic.Support(asked)) }
	return meets(l.Length.other) || slices.ContainsFunc(l.Length.thresholds, func(t threshold) bool { return meets(t.below) })
}

// checked tells that the program asks whether err is nil. If the length of the list decides whether that is
// an error that is not known, it may well be the complaint about the length, and never be nil.
func (m *Machine) checked(err *Choice) {
	for _, alt := range err.Alts {
		if u, unknown := alt.Value.(*Unknown); unknown && !u.NonZero && m.decides(alt.When) {
			m.Counted()
		}
	}
}

// Counted tells that the current root has learnt the length of its list in a way that guards do not show.
func (m *Machine) Counted() {
	if m.root.list != nil {
		m.root.list.Vague = true
	}
}

// branched tells that the arms of the If n have run under cond. An arm that is chosen by the length
// of the list, and calls code that is not known, may be a check that ends the process.
func (m *Machine) branched(n *ir.Node, cond logic.Guard) {
	if m.decides(cond) && m.mayEndUnseen(n, map[*ir.Decl]bool{}) {
		m.Counted()
	}
}

// mayEndUnseen reports whether a statement may get to a call of which it is not known whether it returns.
func (m *Machine) mayEndUnseen(n *ir.Node, seen map[*ir.Decl]bool) bool {
	switch {
	case n == nil || n.Has(ir.Exits):
		return false
	case n.Op == ir.Block || n.Op == ir.If:
		return slices.ContainsFunc(n.Kids, func(kid *ir.Node) bool { return m.mayEndUnseen(kid, seen) })
	case n.Op != ir.Call || n.N > 0 && !n.Has(ir.Discarded):
		return false
	case n.Kids[0].Op != ir.FuncRef:
		return true
	}
	t := m.resolve(n.Kids[0].S)
	if t.decl == nil || seen[t.decl] {
		return t.decl == nil && t.intrinsic == nil
	}
	seen[t.decl] = true
	return m.mayEndUnseen(t.decl.Code().Body(), seen)
}

// demand tells that u, if it is a list, must be longer than index plus offset.
func (m *Machine) demand(u *Unknown, index Value, offset int) {
	if i, ok := Integer(index); ok && u.list != nil && !u.list.Vague {
		u.list.onDemand(Demand{i + offset + 1, Unbox(index).(*Const).At})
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
