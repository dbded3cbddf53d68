package logic

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/limit"
)

// A standIn is a condition whose place is taken by one atom of some kind.
type standIn struct {
	of   Guard
	kind Kind
}

// standIn returns the atom that takes the place of g. That of its negation is its negation.
// l is the limit that it is there for, or nil.
func (t *Table) standIn(g Guard, kind Kind, l *limit.Limit) Guard {
	atom, ok := t.standIns[standIn{g, kind}]
	if !ok {
		if l != nil {
			t.cutoffs[int32(len(t.kinds))] = &limit.Cutoff{Limit: l, At: t.Here()}
		}
		if kind == Lost {
			atom = t.Atom(Lost | cut)
		} else {
			atom = t.Atom(kind)
		}
		t.standIns[standIn{g, kind}], t.standIns[standIn{g.Not(), kind}] = atom, atom.Not()
	}
	return atom
}

// ForgetStandIns keeps what follows from depending on the stand-ins that earlier code has made.
func (t *Table) ForgetStandIns() {
	if len(t.standIns) > 0 {
		t.standIns = map[standIn]Guard{}
	}
}

// Simplify returns a small condition that is g wherever given holds. If there is none, a Lost atom stands in for it.
func (t *Table) Simplify(g, given Guard) Guard {
	g, small := t.shrink(g, given, limit.ConditionNodes.Value)
	if small {
		return g
	}
	atom := t.standIn(g, Lost, limit.ConditionNodes)
	if t.within(g, checks*limit.ConditionNodes.Value) { // what the user's input decides alone is often little, and is kept
		if kept := t.Or(t.rewrite(g, certain), t.And(t.rewrite(g.Not(), certain).Not(), atom)); t.within(kept, limit.ConditionNodes.Value/checks) {
			return kept
		}
	}
	return atom
}

// checks is how many times as large the condition of a check may be as that of a branch. The error
// of a constructor sums up all of its checks, and tells that what the constructor did is done.
const checks = 3

// Check is Simplify for the condition on which a program gives up, with an error or by exiting.
//
// A program is written to get past its checks. So if only lost values keep a proof from showing that
// this one can pass, a Failure atom takes their place. The lost values themselves stay lost.
func (t *Table) Check(fails, given Guard) Guard {
	fails, small := t.shrink(fails, given, checks*limit.ConditionNodes.Value)
	if small { // nor may the paths that get past it be too intricate
		_, small = t.bounded(opAnd, given, fails.Not())
	}
	switch {
	case !small:
		return t.standIn(fails, Failure, limit.ConditionNodes)
	case !t.restsOn(fails, Lost) || t.possible(fails.Not()):
		return fails
	}
	return t.Or(t.rewrite(fails, certain), t.standIn(fails, Failure, nil))
}

// shrink restricts g to where given holds, and reports whether it then has at most the given number of nodes.
func (t *Table) shrink(g, given Guard, nodes int) (Guard, bool) {
	const tiny = 3 // not worth restricting
	if t.within(g, min(tiny, nodes)) {
		return g, true
	}
	g = t.Restrict(g, given)
	return g, t.within(g, nodes)
}

func (t *Table) within(g Guard, nodes int) bool {
	if n := t.nodes[g>>1]; n.lo <= True && n.hi <= True {
		return true
	}
	return t.visit(g, func(int32) bool {
		nodes--
		return nodes >= 0
	})
}

// Blurred returns a cutoff that has hidden what g depends on, also in a check that g is past, or nil.
func (t *Table) Blurred(g Guard) *limit.Cutoff {
	for _, atom := range t.Support(g) {
		if cutoff := t.cutoffs[atom]; cutoff != nil {
			return cutoff
		}
	}
	return nil
}

// Support is the atoms that a condition rests on, in order.
type Support []int32

// Support returns that of g.
func (t *Table) Support(g Guard) (atoms Support) {
	t.visit(g, func(atom int32) bool {
		atoms = append(atoms, atom)
		return true
	})
	slices.Sort(atoms)
	return slices.Compact(atoms)
}

// Meets reports whether both have an atom in common.
func (s Support) Meets(other Support) bool {
	return slices.ContainsFunc(other, func(atom int32) bool {
		_, found := slices.BinarySearch(s, atom)
		return found
	})
}
