// Package logic represents the conditions under which code runs, as reduced binary decision
// diagrams: equal conditions are equal Guards, so implication is cheap and exact.
package logic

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

// maxWork bounds one operation. Past it, the result is a Lost atom, which proves nothing.
const maxWork = 1 << 15

// Newer atoms sit above older ones, so narrowing a path by a new condition adds one node.
type node struct {
	atom   int32
	lo, hi Guard
}

type cached struct{ a, b, and Guard }

// Table holds the guards of one evaluation. It is not safe for concurrent use.
type Table struct {
	nodes  []node
	unique map[node]Guard
	kinds  []Kind
	cache  []cached
	work   int
}

// New returns an empty table.
func New() *Table {
	return &Table{nodes: []node{{atom: -1}}, unique: map[node]Guard{}, cache: make([]cached, 1<<8)}
}

// Atom returns a new condition, independent of all others.
func (t *Table) Atom(kind Kind) Guard {
	t.kinds = append(t.kinds, kind)
	return t.node(int32(len(t.kinds)-1), False, True)
}

// Size is the number of nodes made so far.
func (t *Table) Size() int { return len(t.nodes) }

func (t *Table) node(atom int32, lo, hi Guard) Guard {
	if lo == hi {
		return lo
	}
	negate := lo & 1
	n := node{atom, lo ^ negate, hi ^ negate}
	g, ok := t.unique[n]
	if !ok {
		g = Guard(len(t.nodes) << 1)
		t.nodes = append(t.nodes, n)
		t.unique[n] = g
		if len(t.nodes) > len(t.cache) && len(t.cache) < 1<<18 {
			t.cache = make([]cached, 4*len(t.cache))
		}
	}
	return g ^ negate
}

func (t *Table) top(g Guard) int32 { return t.nodes[g>>1].atom }

func (t *Table) split(g Guard, atom int32) (lo, hi Guard) {
	n := t.nodes[g>>1]
	if n.atom != atom {
		return g, g
	}
	return n.lo ^ g&1, n.hi ^ g&1
}

// And returns the condition that both hold.
func (t *Table) And(a, b Guard) Guard {
	t.work = 0
	g := t.and(a, b)
	if t.work > maxWork {
		return t.Atom(Lost)
	}
	return g
}

func (t *Table) and(a, b Guard) Guard {
	if a > b {
		a, b = b, a
	}
	switch {
	case a == False || a == b.Not():
		return False
	case a == True || a == b:
		return b
	}
	hash := int((uint64(a)<<32 | uint64(b)) * 0x9E3779B97F4A7C15 >> 40)
	if c := t.cache[hash&(len(t.cache)-1)]; c.a == a && c.b == b {
		return c.and
	}
	if t.work++; t.work > maxWork {
		return False
	}
	atom := max(t.top(a), t.top(b))
	alo, ahi := t.split(a, atom)
	blo, bhi := t.split(b, atom)
	g := t.node(atom, t.and(alo, blo), t.and(ahi, bhi))
	if t.work <= maxWork {
		t.cache[hash&(len(t.cache)-1)] = cached{a, b, g}
	}
	return g
}

// Or returns the condition that either holds.
func (t *Table) Or(a, b Guard) Guard { return t.And(a.Not(), b.Not()).Not() }

// If returns the condition that is yes where cond holds and no elsewhere.
func (t *Table) If(cond, yes, no Guard) Guard {
	return t.Or(t.And(cond, yes), t.And(cond.Not(), no))
}

// Implies reports whether b holds wherever a does.
func (t *Table) Implies(a, b Guard) bool { return t.And(a, b.Not()) == False }

// Compatible reports whether both can hold at once.
func (t *Table) Compatible(a, b Guard) bool { return t.And(a, b) != False }
