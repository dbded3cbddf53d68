package logic

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/limit"
)

// Proves reports whether g can really hold once given does: some input makes it hold, whatever
// the lost values are, if no check fails. Blocked tells when only a limit was in the way.
func (t *Table) Proves(g, given Guard) bool {
	proven, cutoff := t.Attempt(g, given)
	if cutoff != nil {
		t.Block(cutoff)
	}
	return proven
}

// Attempt is Proves for a caller that does not know yet whether it needs the proof.
// It records nothing, and returns the cutoff that was in the way, if there is one.
func (t *Table) Attempt(g, given Guard) (proven bool, cutoff *limit.Cutoff) {
	if !t.restsOn(g, Lost|Failure) {
		return g != False, nil
	}
	t.Concluding(func() {
		atoms := int32(t.Atoms())
		g = t.Restrict(g, given)
		proven = t.possible(g)
		if cutoff = t.cutoffs[atoms]; proven { // an atom that is new was made because the proof ran out of work
			cutoff = nil
		} else if t.restsOn(g, cut) {
			hopeful := t.rewrite(g, uncut)
			if t.possible(hopeful) {
				cutoff = t.CutoffOf(g)
			}
		}
	})
	return proven, cutoff
}

// possible reports whether some values of the Free atoms make g hold for all values of the Lost ones, if no check fails.
func (t *Table) possible(g Guard) bool { return t.rewrite(g, provable) != False }

// Together reports whether two effects provably both happen in some run: one of them can happen,
// and whenever it does, so does the other, unless a check fails between them.
//
// What both depend on need not be proven. Code that collides with itself is faulty whenever it runs.
func (t *Table) Together(a, b Guard) bool {
	if slices.ContainsFunc(t.doubts, func(d Guard) bool { return t.Implies(a, d) }) {
		return false
	}
	entails := func(a, b Guard) bool {
		if !t.Implies(a, b) {
			return false
		}
		proven, _ := t.Attempt(a, b)
		return proven
	}
	if entails(a, b) || entails(b, a) {
		return true
	}
	a, b = t.rewrite(a, passing), t.rewrite(b, passing)
	if entails(a, b) || entails(b, a) {
		return true
	}
	if both := t.And(a, b); t.restsOn(both, cut) {
		t.Block(t.CutoffOf(both))
	}
	return false
}

// Doubt tells that what happens under g may be undone by code that was not seen, so that Together proves nothing there.
func (t *Table) Doubt(g Guard) { t.doubts = append(t.doubts, g) }

// Assures reports whether g holds whenever given does, unless a check fails.
func (t *Table) Assures(given, g Guard) bool {
	if t.Implies(given, g) {
		return true
	}
	given = t.rewrite(given, passing)
	return given != False && t.Implies(given, t.rewrite(g, passing))
}

// Block records that a cutoff may have kept a rule from a proof.
func (t *Table) Block(cutoff *limit.Cutoff) { t.blocked = append(t.blocked, cutoff) }

// Blocked returns the cutoffs that have kept a rule from a proof.
func (t *Table) Blocked() []*limit.Cutoff { return t.blocked }

// CutoffOf returns the newest of the cutoffs that g rests on, or nil.
func (t *Table) CutoffOf(g Guard) *limit.Cutoff {
	for t.restsOn(g, cut) {
		n := t.nodes[g>>1]
		if cutoff := t.cutoffs[n.atom]; t.kinds[n.atom]&cut != 0 {
			return cutoff
		}
		if g = n.lo; !t.restsOn(g, cut) {
			g = n.hi
		}
	}
	return nil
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
