package logic

import (
	"testing"

	"github.com/opvet/opvet/internal/engine/limit"
)

func TestAttempt(t *testing.T) {
	table, cutoff := New(), &limit.Cutoff{Limit: limit.Turns}
	free, lost, failure, cut := table.Atom(Free), table.Atom(Lost), table.Atom(Failure), table.Cut(cutoff)
	for _, c := range []struct {
		says            string
		g, given        Guard
		proven, blocked bool
	}{
		{"some input makes a free condition hold", free, True, true, false},
		{"a lost one may never hold", lost, True, false, false},
		{"nor may its negation", lost.Not(), True, false, false},
		{"the input alone may be enough", table.Or(free, lost), True, true, false},
		{"what is given need not be proven", table.And(free, lost), lost, true, false},
		{"a check may be taken to pass", failure.Not(), True, true, false},
		{"but not to fail", failure, True, false, false},
		{"a limit that alone is in the way is named", table.And(free, cut), True, false, true},
		{"one that is not alone is not", table.And(lost, cut), True, false, false},
	} {
		if proven, blocker := table.Attempt(c.g, c.given); proven != c.proven || (blocker == cutoff) != c.blocked {
			t.Errorf("%s: got %t, %v", c.says, proven, blocker)
		}
	}
}

func TestCheckLeavesLostValuesLost(t *testing.T) {
	table := New()
	lost := table.Atom(Lost)
	if passed := table.Check(lost, True).Not(); !table.Proves(passed, True) || table.Proves(lost.Not(), passed) {
		t.Error("a program must be able to pass its check, and that must tell nothing of the value")
	}
}

func TestDoubt(t *testing.T) {
	table := New()
	one, other := table.Atom(Lost), table.Atom(Lost)
	if table.Doubt(one); table.Together(one, one) || !table.Together(other, other) {
		t.Error("only the root that was cut short must prove no collision")
	}
}
