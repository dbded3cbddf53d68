// Package logic represents the conditions under which code runs, as reduced binary decision
// diagrams: equal conditions are equal Guards, so implication is cheap and exact.
package logic

import "slices"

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
	// Free atoms depend on the user, the environment or a caller: either outcome can happen.
	Free Kind = iota
	// Lost atoms stand for what the analysis lost track of: one outcome may be impossible.
	Lost
	// Failure atoms are true when some operation has returned an error.
	Failure
)

// maxWork bounds one operation. Past it, a Lost atom takes the place of an operand, which proves nothing.
// A conclusion is drawn once, and so may take longer than a step of evaluation.
const (
	maxWork           = 160
	maxConcludingWork = 1 << 14
)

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
	nodes    []node
	unique   []Guard // the nodes that are no other's first parent; open addressing, False marks a free slot
	hashed   int     // how many they are
	kinds    []Kind
	cache    []cached
	standIns map[Guard]Guard
	stoodFor map[int32]Guard // by the atom of a stand-in
	visited  []uint32        // by node, the last of the visits that reached it
	visits   uint32
	work     int // done so far
	bound    int
	limit    int // of work, for the current operation
}

// New returns an empty table.
func New() *Table {
	const initial = 1 << 7
	return &Table{
		nodes: append(make([]node, 0, initial/2), node{branch: branch{atom: -1}}), unique: make([]Guard, initial), cache: make([]cached, initial),
		standIns: map[Guard]Guard{}, stoodFor: map[int32]Guard{}, bound: maxWork,
	}
}

// Atom returns a new condition, independent of all others.
func (t *Table) Atom(kind Kind) Guard {
	t.kinds = append(t.kinds, kind)
	return t.node(int32(len(t.kinds)-1), False, True)
}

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
	t.bound = maxConcludingWork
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
		if g, ok = t.bounded(opAnd, a, t.standIn(b, Lost)); !ok {
			g, _ = t.bounded(opAnd, a, t.Atom(Lost))
		}
	}
	return g
}

// standIn returns the atom that takes the place of g. That of its negation is its negation.
func (t *Table) standIn(g Guard, kind Kind) Guard {
	if _, ok := t.standIns[g]; !ok {
		t.standIns[g] = t.Atom(kind)
		t.standIns[g.Not()] = t.standIns[g].Not()
		t.stoodFor[t.top(t.standIns[g])] = g
	}
	return t.standIns[g]
}

// Or returns the condition that either holds.
func (t *Table) Or(a, b Guard) Guard { return t.And(a.Not(), b.Not()).Not() }

// Merge is Or for two paths that both imply within. If the result is too large, it is within
// narrowed by a Lost atom, so that what the paths have in common is kept.
func (t *Table) Merge(a, b, within Guard) Guard {
	if g, ok := t.bounded(opAnd, a.Not(), b.Not()); ok {
		return g.Not()
	}
	return t.And(within, t.Atom(Lost))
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

// The bounds on the nodes of a condition that paths are narrowed by. That of a failure is higher,
// because it sums up all the checks of a constructor, and says that what the constructor did is done.
const (
	maxCondition = 24
	maxFailure   = 72
)

// Simplify returns a small condition that is g wherever given holds. If there is none, an atom of
// the given kind stands in for it: a path that is narrowed by many large conditions grows exponentially.
func (t *Table) Simplify(g, given Guard, kind Kind) Guard {
	if t.within(g, 3) {
		return g
	}
	if g = t.Restrict(g, given); t.within(g, maxCondition) || kind == Failure && t.within(g, maxFailure) {
		return g
	}
	return t.standIn(g, kind)
}

// within reports whether g has at most limit nodes.
func (t *Table) within(g Guard, limit int) bool {
	return len(t.nodesOf(g, limit, new([maxFailure + 2]Guard))) <= limit
}

// nodesOf lists the indexes of g's nodes, and stops once it has more than limit.
func (t *Table) nodesOf(g Guard, limit int, buffer *[maxFailure + 2]Guard) []Guard {
	buffer[0] = g >> 1
	seen := buffer[:1]
	for i := 0; i < len(seen) && len(seen) <= limit; i++ {
		for _, next := range [...]Guard{t.nodes[seen[i]].lo >> 1, t.nodes[seen[i]].hi >> 1} {
			if next != 0 && !slices.Contains(seen, next) {
				seen = append(seen, next)
			}
		}
	}
	return seen
}
