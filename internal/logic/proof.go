package logic

// Proves reports whether g can really hold once given does: it must not rest on a Lost atom
// that given does not rest on too.
func (t *Table) Proves(g, given Guard) bool {
	known := t.support(given)
	return False != t.rewrite(g, map[Guard]Guard{}, func(atom int32, lo, hi Guard) Guard {
		if t.kinds[atom] == Lost && !known[atom] {
			return t.And(lo, hi)
		}
		return t.node(atom, lo, hi)
	})
}

// Together reports whether two effects provably both happen in some run: one of them can happen,
// and whenever it does, so does the other, unless an error cuts the run short between them.
func (t *Table) Together(a, b Guard) bool {
	entails := func(a, b Guard) bool { return t.Implies(a, b) && t.Proves(a, b) }
	if entails(a, b) || entails(b, a) {
		return true
	}
	a, b = t.withoutFailures(a), t.withoutFailures(b)
	return entails(a, b) || entails(b, a)
}

// Excuse stops the atoms of g from standing in the way of proofs.
func (t *Table) Excuse(g Guard) {
	for _, n := range t.nodesOf(g, maxFailure, new([maxFailure + 2]Guard)) {
		if atom := t.nodes[n].atom; atom >= 0 && t.kinds[atom] == Lost {
			t.kinds[atom] = Free
		}
	}
}

// Depends reports whether g rests on any atom of h.
func (t *Table) Depends(g, h Guard) bool {
	atoms := t.support(g)
	for atom := range t.support(h) {
		if atoms[atom] {
			return true
		}
	}
	return false
}

func (t *Table) withoutFailures(g Guard) Guard {
	return t.rewrite(g, map[Guard]Guard{}, func(atom int32, lo, hi Guard) Guard {
		if t.kinds[atom] == Failure {
			return lo
		}
		return t.node(atom, lo, hi)
	})
}

// rewrite rebuilds g from the bottom up. join may return only conditions over atom and older atoms.
func (t *Table) rewrite(g Guard, done map[Guard]Guard, join func(atom int32, lo, hi Guard) Guard) Guard {
	if g <= True {
		return g
	}
	if r, ok := done[g]; ok {
		return r
	}
	atom := t.top(g)
	lo, hi := t.split(g, atom)
	lo, hi = t.rewrite(lo, done, join), t.rewrite(hi, done, join)
	r := False // an operation below ran out of work and gave a newer atom: nothing is proven
	if max(t.top(lo), t.top(hi)) < atom {
		r = join(atom, lo, hi)
	}
	done[g] = r
	return r
}

func (t *Table) support(g Guard) map[int32]bool {
	atoms := map[int32]bool{}
	t.rewrite(g, map[Guard]Guard{}, func(atom int32, _, _ Guard) Guard {
		atoms[atom] = true
		return False
	})
	return atoms
}

// Moment is a point of the evaluation.
type Moment struct {
	When Guard
	Seq  int32
	// Thread tells apart code whose order is not known: roots, and functions that unknown code calls.
	Thread int32
}

// MayPrecede reports whether a can come before b.
func (a Moment) MayPrecede(b Moment) bool { return a.Seq < b.Seq || a.Thread != b.Thread }
