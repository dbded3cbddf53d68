// Package logic represents the conditions under which code runs, as reduced binary decision
// diagrams: equal conditions are equal Guards, so implication is cheap and exact.
package logic

import (
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/limit"
)

// Guard is a condition over the atoms of one Table.
type Guard uint32

// The two constant conditions. The low bit of a Guard negates it.
const (
	False Guard = 0
	True  Guard = 1
)

// Not returns the negation of g.
func (g Guard) Not() Guard { return g ^ 1 }

// Of returns the constant condition b.
func Of(b bool) Guard {
	if b {
		return True
	}
	return False
}

// Kind says why an atom's truth is not known.
type Kind uint8

const (
	// Lost atoms stand for what the analysis lost track of. One outcome may be impossible, so no proof rests on them.
	Lost Kind = 1 << iota
	// Free atoms depend on the user's input, the environment or a root's caller. Either outcome can happen.
	Free
	// Failure atoms are true when a check fails, as one of an error does. A proof may assume that it passes.
	// Only of one that is Free too may it assume that it fails.
	Failure
	// cut marks the Lost atoms that a limit has caused.
	cut
)

// concluding is how many times as much work a conclusion may take as a step of evaluation, since it is drawn once.
const concluding = 100

type operation uint32

const (
	opAnd operation = iota + 1
	opMeet
	opRestrict
)

type cached struct {
	op           operation
	a, b, result Guard
}

// Table holds the guards of one evaluation. It is not safe for concurrent use.
type Table struct {
	// Here says where the evaluation is, for the record of a limit that is reached.
	Here func() ir.Loc

	nodes     []node
	below     []Kind  // by node, the kinds of the atoms that it rests on
	unique    []Guard // the nodes that are no other's first parent; open addressing, False marks a free slot
	hashed    int     // how many they are
	kinds     []Kind
	cache     []cached
	standIns  map[standIn]Guard
	cutoffs   map[int32]*limit.Cutoff // by atom
	blocked   []*limit.Cutoff
	rewritten [rewritings][]Guard // by guard, one more than what a rewriting has made of it
	doubts    []Guard
	visited   []uint32 // by node, the last of the visits that reached it
	visits    uint32
	work      int // done so far
	bound     int
	limit     int // of work, for the current operation
}

// New returns an empty table.
func New() *Table {
	const initial = 1 << 7
	return &Table{
		nodes: append(make([]node, 0, initial/2), node{branch: branch{atom: -1}}), unique: make([]Guard, initial), cache: make([]cached, initial),
		below: append(make([]Kind, 0, initial/2), 0), bound: limit.ConditionWork.Value, Here: func() ir.Loc { return ir.Loc{} },
		standIns: map[standIn]Guard{}, cutoffs: map[int32]*limit.Cutoff{},
	}
}

// Atom returns a new condition, independent of all others.
func (t *Table) Atom(kind Kind) Guard {
	t.kinds = append(t.kinds, kind)
	return t.node(int32(len(t.kinds)-1), False, True)
}

// Cut returns a new Lost atom that is there because of a limit.
func (t *Table) Cut(cutoff *limit.Cutoff) Guard {
	t.cutoffs[int32(len(t.kinds))] = cutoff
	return t.Atom(Lost | cut)
}

func (t *Table) cutBy(l *limit.Limit) Guard { return t.Cut(&limit.Cutoff{Limit: l, At: t.Here()}) }

// Atoms counts the atoms made so far.
func (t *Table) Atoms() int { return len(t.kinds) }

// Work counts the steps of all operations so far.
func (t *Table) Work() int { return t.work }

func (t *Table) top(g Guard) int32 { return t.nodes[g>>1].atom }

func (t *Table) split(g Guard, atom int32) (lo, hi Guard) {
	n := t.nodes[g>>1]
	if n.atom != atom {
		return g, g
	}
	return n.lo ^ g&1, n.hi ^ g&1
}

// Concluding runs f with a higher bound on each operation.
func (t *Table) Concluding(f func()) {
	bound := t.bound
	t.bound = concluding * limit.ConditionWork.Value
	f()
	t.bound = bound
}

// bounded runs an operation, and reports whether it ended within its bound.
func (t *Table) bounded(op operation, a, b Guard) (Guard, bool) {
	t.limit = t.work + t.bound
	g := t.apply(op, a, b)
	return g, t.work <= t.limit
}

// apply gives a and b for opAnd; whether both can hold, as True or False, for opMeet;
// and for opRestrict a small condition that is a wherever b holds.
func (t *Table) apply(op operation, a, b Guard) Guard {
	if op == opRestrict {
		switch {
		case a <= True || b <= True:
			return a
		case a>>1 == b>>1:
			return Of(a == b)
		}
	} else {
		switch a, b = min(a, b), max(a, b); {
		case a == False || a == b.Not():
			return False
		case (a == True || a == b) && op == opAnd:
			return b
		case a == True || a == b:
			return True
		}
	}
	at := hash(uint32(op), a, b)
	if c := t.cache[at&(len(t.cache)-1)]; c.op == op && c.a == a && c.b == b {
		return c.result
	}
	if t.work++; t.work > t.limit {
		return False
	}
	atom := max(t.top(a), t.top(b))
	alo, ahi := t.split(a, atom)
	blo, bhi := t.split(b, atom)
	var g Guard
	switch {
	case op == opMeet:
		if g = t.apply(op, alo, blo); g == False {
			g = t.apply(op, ahi, bhi)
		}
	case op == opRestrict && alo == ahi:
		g = t.apply(op, a, t.apply(opAnd, blo.Not(), bhi.Not()).Not())
	case op == opRestrict && blo == False:
		g = t.apply(op, ahi, bhi)
	case op == opRestrict && bhi == False:
		g = t.apply(op, alo, blo)
	default:
		lo, hi := t.apply(op, alo, blo), t.apply(op, ahi, bhi)
		if t.work <= t.limit {
			g = t.node(atom, lo, hi)
		}
	}
	if t.work <= t.limit {
		t.cache[at&(len(t.cache)-1)] = cached{op, a, b, g}
	}
	return g
}

// And returns the condition that both hold. If that is too large, it is b that is given up.
func (t *Table) And(a, b Guard) Guard {
	if a == True {
		return b
	}
	g, ok := t.bounded(opAnd, a, b)
	if !ok {
		if g, ok = t.bounded(opAnd, a, t.standIn(b, Lost, limit.ConditionWork)); !ok {
			g, _ = t.bounded(opAnd, a, t.cutBy(limit.ConditionWork))
		}
	}
	return g
}

// Or returns the condition that either holds.
func (t *Table) Or(a, b Guard) Guard { return t.And(a.Not(), b.Not()).Not() }

// Merge is Or for two paths that both imply within. If the result is too large, it is b or,
// by a Lost atom, all of within. So what the paths have in common is kept, and so is one way to get here.
func (t *Table) Merge(a, b, within Guard) Guard {
	if g, ok := t.bounded(opAnd, a.Not(), b.Not()); ok {
		return g.Not()
	}
	return t.node(t.top(t.cutBy(limit.ConditionWork)), b, within)
}

// If returns the condition that is yes where cond holds and no elsewhere.
func (t *Table) If(cond, yes, no Guard) Guard {
	return t.Or(t.And(cond, yes), t.And(cond.Not(), no))
}

// Implies reports whether b surely holds wherever a does.
func (t *Table) Implies(a, b Guard) bool { return !t.Compatible(a, b.Not()) }

// Compatible reports whether both may hold at once.
func (t *Table) Compatible(a, b Guard) bool {
	g, ok := t.bounded(opMeet, a, b)
	return g == True || !ok
}

// Restrict returns a condition that is g wherever given holds, and is most often smaller.
func (t *Table) Restrict(g, given Guard) Guard {
	if restricted, ok := t.bounded(opRestrict, g, given); ok {
		return restricted
	}
	return g
}
