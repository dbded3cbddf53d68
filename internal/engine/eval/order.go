package eval

import (
	"math/big"
	"slices"

	"github.com/opvet/opvet/internal/engine/logic"
)

// An unknown number remembers the constants that it was compared with, so that its answers agree:
// one that is above 0 is not -1.

// A bound is a point between numbers: just below a value, or just above it.
type bound struct {
	value *big.Rat
	above bool
}

func (a bound) compare(b bound) int {
	switch c := a.value.Cmp(b.value); {
	case c != 0 || a.above == b.above:
		return c
	case a.above:
		return 1
	}
	return -1
}

// A threshold is a bound, and when a number is below it.
type threshold struct {
	bound
	below logic.Guard
}

// number returns the exact value of a constant, or nil if it is no number.
func number(text string) *big.Rat {
	value, _ := new(big.Rat).SetString(text)
	return value
}

// around returns where a bound goes among u's thresholds, whether it is there,
// when u is below the one before it, and when below the one after it.
func (u *Unknown) around(b bound) (i int, found bool, before, after logic.Guard) {
	i, found = slices.BinarySearchFunc(u.thresholds, b, func(t threshold, b bound) int { return t.compare(b) })
	before, after = logic.False, logic.True
	if i > 0 {
		before = u.thresholds[i-1].below
	}
	if i < len(u.thresholds) {
		after = u.thresholds[i].below
	}
	return i, found, before, after
}

// below returns when the number u is below a bound.
func (m *Machine) below(u *Unknown, b bound, integer bool) logic.Guard {
	if integer && b.above {
		b = bound{value: new(big.Rat).Add(b.value, big.NewRat(1, 1))}
	}
	if u.counts && b.value.IsInt() && !b.above { // what is asked of most lengths
		switch b.value.Cmp(big.NewRat(1, 1)) {
		case -1:
			return logic.False
		case 0:
			return m.unknownEquals(u, zeroKey, u.kind())
		}
	}
	i, found, g, after := u.around(b)
	if found {
		return after
	}
	if u.counts {
		g = m.Logic.Or(g, m.unknownEquals(u, zeroKey, u.kind()))
	}
	g = m.Logic.Or(g, m.Logic.And(m.Logic.And(after, u.other.Not()), m.atomOf(u, u.kind())))
	if u.askedZero && (bound{value: new(big.Rat)}).compare(b) < 0 {
		g = m.Logic.Or(g, u.zero)
	}
	for _, e := range u.equals {
		if value := number(e.key); value != nil && (bound{value: value}).compare(b) < 0 {
			g = m.Logic.Or(g, e.when)
		}
	}
	u.thresholds = slices.Insert(u.thresholds, i, threshold{b, g})
	return g
}

// between returns when u is between the two thresholds that are nearest to a constant.
func (m *Machine) between(u *Unknown, key string) logic.Guard {
	if len(u.thresholds) == 0 {
		return logic.True
	}
	value := new(big.Rat)
	if key != zeroKey {
		if value = number(key); value == nil {
			return logic.True
		}
	}
	_, _, before, after := u.around(bound{value: value, above: true})
	return m.Logic.And(before.Not(), after)
}

// less returns when a < b.
func (m *Machine) less(a, b Value, integers bool) logic.Guard {
	return m.Holds(a, func(a Value) logic.Guard {
		return m.Holds(b, func(b Value) logic.Guard {
			x, xKnown := a.(*Const)
			y, yKnown := b.(*Const)
			u, aUnknown := a.(*Unknown)
			v, bUnknown := b.(*Unknown)
			switch {
			case xKnown && yKnown && !x.Soft && !y.Soft:
				return logic.Of(compareConsts(x, y) < 0)
			case aUnknown && yKnown && y.Number && number(y.Text) != nil:
				return m.below(u, bound{value: number(y.Text)}, integers)
			case bUnknown && xKnown && x.Number && number(x.Text) != nil:
				return m.below(v, bound{value: number(x.Text), above: true}, integers).Not()
			}
			return m.Truth(derived(a, b))
		})
	})
}
