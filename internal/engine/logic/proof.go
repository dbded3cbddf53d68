package logic

import "slices"

// Proves reports whether g can really hold once given does: it must not rest on a Lost atom
// that given does not rest on too.
func (t *Table) Proves(g, given Guard) bool {
	known := t.Support(given)
	if !slices.ContainsFunc(t.Support(g), func(atom int32) bool { return t.kinds[atom] == Lost && !known.has(atom) }) {
		return g != False
	}
	return False != t.rewrite(g, map[Guard]Guard{}, func(atom int32, lo, hi Guard) Guard {
		if t.kinds[atom] == Lost && !known.has(atom) {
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

// Excuse stops the atoms of g from standing in the way of proofs, unless g can be false whatever they are.
func (t *Table) Excuse(g Guard) {
	if t.within(g, maxFailure) && t.Proves(g.Not(), True) {
		return
	}
	for _, n := range t.nodesOf(g, maxFailure, new([maxFailure + 2]Guard)) {
		if atom := t.nodes[n].atom; atom >= 0 && t.kinds[atom] == Lost {
			t.kinds[atom] = Free
		}
	}
}

// Behind returns the atoms that g rests on through stand-ins, other than those for failures.
func (t *Table) Behind(g Guard) (atoms Support) {
	seen := map[int32]bool{}
	for next := t.Support(g); len(next) > 0; next = next[1:] {
		if original, ok := t.stoodFor[next[0]]; ok && t.kinds[next[0]] != Failure && !seen[next[0]] {
			seen[next[0]] = true
			more := t.Support(original)
			atoms, next = append(atoms, more...), append(next, more...)
		}
	}
	slices.Sort(atoms)
	return slices.Compact(atoms)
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

// Support is the atoms that a condition rests on, in order.
type Support []int32

// Support returns that of g.
func (t *Table) Support(g Guard) (atoms Support) {
	t.visited = append(t.visited, make([]uint32, len(t.nodes)-len(t.visited))...)
	t.visits++
	var visit func(i Guard)
	visit = func(i Guard) {
		if i != 0 && t.visited[i] != t.visits {
			t.visited[i], atoms = t.visits, append(atoms, t.nodes[i].atom)
			visit(t.nodes[i].lo >> 1)
			visit(t.nodes[i].hi >> 1)
		}
	}
	visit(g >> 1)
	slices.Sort(atoms)
	return slices.Compact(atoms)
}

// Meets reports whether both have an atom in common.
func (s Support) Meets(other Support) bool { return slices.ContainsFunc(other, s.has) }

func (s Support) has(atom int32) bool {
	_, found := slices.BinarySearch(s, atom)
	return found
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
