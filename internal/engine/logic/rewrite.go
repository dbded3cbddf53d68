package logic

// A rewriting removes the atoms of some kinds from a condition.
type rewriting uint8

const (
	// certain holds where the condition does for all values of the Lost atoms.
	certain rewriting = iota
	// passing holds where it does if no check fails.
	passing
	// provable is both, except that a check which the user can make fail may fail.
	provable
	// uncut holds where it does for some values of the atoms that limits have caused.
	uncut
	rewritings
)

var removedBy = [rewritings]Kind{certain: Lost, passing: Failure, provable: Lost | Failure, uncut: cut}

// rewrite rebuilds g from the bottom up. Results are kept, since the conditions of one function share most of their nodes.
func (t *Table) rewrite(g Guard, how rewriting) Guard {
	if !t.restsOn(g, removedBy[how]) {
		return g
	}
	if done := t.rewritten[how]; int(g) < len(done) && done[g] != 0 {
		return done[g] - 1
	}
	t.work++
	atom := t.top(g)
	lo, hi := t.split(g, atom)
	lo, hi = t.rewrite(lo, how), t.rewrite(hi, how)
	var r Guard
	switch kind := t.kinds[atom]; {
	case max(t.top(lo), t.top(hi)) >= atom: // an operation below ran out of work and gave a newer atom: nothing is proven
	case kind&removedBy[how] == 0:
		r = t.node(atom, lo, hi)
	case how == passing, kind == Failure:
		r = lo
	case how == uncut, kind == Failure|Free:
		r = t.Or(lo, hi)
	default:
		r = t.And(lo, hi)
	}
	if done := t.rewritten[how]; int(g) >= len(done) {
		t.rewritten[how] = make([]Guard, 2*cap(t.nodes))
		copy(t.rewritten[how], done)
	}
	t.rewritten[how][g] = r + 1
	return r
}
