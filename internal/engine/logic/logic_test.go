package logic

import (
	"math/rand/v2"
	"testing"

	"github.com/opvet/opvet/internal/engine/limit"
)

// formula is a guard over six atoms, with its truth table.
type formula struct {
	guard Guard
	table uint64
}

func randomFormulas(t *Table, seed uint64) []formula {
	all := []formula{{False, 0}, {True, ^uint64(0)}}
	for atom := range 6 {
		f := formula{guard: t.Atom(Free)}
		for row := range 64 {
			f.table |= uint64(row>>atom&1) << row
		}
		all = append(all, f)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for range 60 {
		a, b, c := all[random.IntN(len(all))], all[random.IntN(len(all))], all[random.IntN(len(all))]
		all = append(all, []formula{
			{t.And(a.guard, b.guard.Not()), a.table &^ b.table},
			{t.Or(a.guard, b.guard), a.table | b.table},
			{t.If(a.guard, b.guard, c.guard), a.table&b.table | c.table&^a.table},
		}[random.IntN(3)])
	}
	return all
}

func TestAgainstTruthTables(t *testing.T) {
	for seed := range uint64(30) {
		table := New()
		all := randomFormulas(table, seed)
		for _, a := range all {
			for _, b := range all {
				restricted := table.Restrict(a.guard, b.guard)
				switch {
				case (a.guard == b.guard) != (a.table == b.table):
					t.Fatalf("seed %d: equality of %x and %x", seed, a.table, b.table)
				case table.Compatible(a.guard, b.guard) != (a.table&b.table != 0):
					t.Fatalf("seed %d: Compatible(%x, %x)", seed, a.table, b.table)
				case table.Implies(a.guard, b.guard) != (a.table&^b.table == 0):
					t.Fatalf("seed %d: Implies(%x, %x)", seed, a.table, b.table)
				case table.And(restricted, b.guard) != table.And(a.guard, b.guard):
					t.Fatalf("seed %d: Restrict(%x, %x) differs where it must not", seed, a.table, b.table)
				}
			}
		}
	}
}

func TestTogether(t *testing.T) {
	table := New()
	free, other, lost, failed := table.Atom(Free), table.Atom(Free), table.Atom(Lost), table.Atom(Failure)
	for name, c := range map[string]struct {
		a, b Guard
		want bool
	}{
		"one implies the other":    {free, True, true},
		"exclusive":                {free, free.Not(), false},
		"independent":              {free, other, false},
		"one may be impossible":    {lost, True, false},
		"both or neither":          {table.And(lost, free), lost, true},
		"an error between them":    {free, failed.Not(), true},
		"one only after the error": {failed, failed.Not(), false},
		"never":                    {False, True, false},
	} {
		if table.Together(c.a, c.b) != c.want || table.Together(c.b, c.a) != c.want {
			t.Errorf("%s: want %v", name, c.want)
		}
	}
}

// The order of these atoms makes the exact diagram exponential.
func TestLargeConditionsProveNothing(t *testing.T) {
	const pairs = 40
	table := New()
	var atoms []Guard
	for range 2 * pairs {
		atoms = append(atoms, table.Atom(Free))
	}
	g := True
	for i := range pairs {
		g = table.And(g, table.Or(atoms[i], atoms[i+pairs]))
	}
	if len(table.nodes) > 3*pairs*limit.ConditionWork.Value {
		t.Errorf("%d nodes", len(table.nodes))
	}
	if g == False || table.Proves(g, True) {
		t.Error("a condition that was given up must stay possible, and prove nothing")
	}
}
