package eval

import (
	"cmp"
	"go/token"
	"reflect"
	"strconv"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
)

// Comparer is a host value that can be compared.
type Comparer interface {
	// Equal returns when the value equals other. probe is set for ==, and clear for !=.
	Equal(other Value, probe bool) logic.Guard
}

// zeroKey stands for nil, false, 0 and "" among the constants that an unknown value is compared with.
const zeroKey = ""

// unknownEquals returns when u equals a constant. It equals at most one.
func (m *Machine) unknownEquals(u *Unknown, key string, kind logic.Kind) logic.Guard {
	if key == zeroKey {
		if u.NonZero {
			return logic.False
		}
		if !u.askedZero {
			u.zero, u.askedZero = m.equalsAnother(u, kind), true
		}
		return u.zero
	}
	g, ok := u.equals[key]
	if !ok {
		if u.equals == nil {
			u.equals = map[string]logic.Guard{}
		}
		g = m.equalsAnother(u, kind)
		u.equals[key] = g
	}
	return g
}

// equalsAnother returns when u equals a constant that it has not been compared with.
func (m *Machine) equalsAnother(u *Unknown, kind logic.Kind) logic.Guard {
	atom := m.Logic.Atom(kind)
	if kind == logic.Failure {
		atom = atom.Not()
	}
	g := m.Logic.And(atom, u.other.Not())
	u.other = m.Logic.Or(u.other, g)
	return g
}

// Equal returns when a equals b.
func (m *Machine) Equal(a, b Value) logic.Guard { return m.equal(a, b, nil) }

// Succeeded returns when the error err is nil. One that is not known stands in the way of no proof.
func (m *Machine) Succeeded(err Value) logic.Guard {
	return m.equal(err, Nil{}, &ir.Node{Flags: ir.OfError, N: int32(token.NEQ)})
}

// equal compares a and b for the Binary node n, which may be nil.
func (m *Machine) equal(a, b Value, n *ir.Node) logic.Guard {
	if rank(b) > rank(a) {
		a, b = b, a
	}
	_, toNil := b.(Nil)
	switch a := a.(type) {
	case *Choice:
		return m.Holds(a, func(a Value) logic.Guard { return m.equal(a, b, n) })
	case Comparer:
		return a.Equal(b, n != nil && token.Token(n.N) == token.EQL)
	case *Unknown:
		return m.equalUnknown(a, Unbox(b), n != nil && n.Has(ir.OfError), toNil)
	case *Box:
		if b, ok := b.(*Box); ok && a.Type.Known() && b.Type.Known() && !a.Type.Identical(b.Type) || toNil {
			return logic.False
		}
		return m.equal(a.Value, Unbox(b), n)
	case *Const:
		if b, ok := b.(*Const); ok && !a.Soft && !b.Soft {
			return logic.Of(compareConsts(a, b) == 0)
		}
	case Bool:
		if b, ok := b.(Bool); ok {
			return m.Logic.If(logic.Guard(a), logic.Guard(b), logic.Guard(b).Not())
		}
	case *Ptr:
		if b, ok := b.(*Ptr); ok {
			return logic.Of(a.Same(b))
		}
	case *Slice:
		if a.mayBeNil {
			return m.Equal(m.sliceLen(a), zeroNumber)
		}
	case Nil:
		return logic.True
	}
	if toNil {
		return logic.False
	}
	return m.Logic.Atom(logic.Lost)
}

// rank orders the operands of a comparison, so that the one that decides comes first.
func rank(v Value) int {
	switch v.(type) {
	case *Choice:
		return 5
	case Comparer:
		return 4
	case *Unknown:
		return 3
	case *Box:
		return 2
	case Nil:
		return 0
	}
	return 1
}

func (m *Machine) equalUnknown(u *Unknown, other Value, ofError, toNil bool) logic.Guard {
	switch other := other.(type) {
	case Nil:
		if ofError && toNil {
			return m.unknownEquals(u, zeroKey, logic.Failure)
		}
		return m.unknownEquals(u, zeroKey, u.kind())
	case *Const:
		if other.Number && other.Text == "0" {
			return m.unknownEquals(u, zeroKey, u.kind())
		}
		return m.unknownEquals(u, other.Text, u.kind())
	case Bool:
		truth := m.Truth(u)
		return m.Logic.If(logic.Guard(other), truth, truth.Not())
	case *Unknown:
		if u == other && u != m.failure {
			return logic.True
		}
		if !other.Lost {
			return m.Logic.Atom(u.kind())
		}
	}
	return m.Logic.Atom(logic.Lost)
}

func compareConsts(a, b *Const) int {
	if !a.Number {
		return cmp.Compare(a.Text, b.Text)
	}
	x, _ := strconv.ParseFloat(a.Text, 64)
	y, _ := strconv.ParseFloat(b.Text, 64)
	return cmp.Compare(x, y)
}

// less returns when a < b.
func (m *Machine) less(a, b Value) logic.Guard {
	return m.Holds(a, func(a Value) logic.Guard {
		return m.Holds(b, func(b Value) logic.Guard {
			x, xKnown := a.(*Const)
			y, yKnown := b.(*Const)
			switch {
			case xKnown && yKnown:
				return logic.Of(compareConsts(x, y) < 0)
			case xKnown && x.Text == "0": // all that is asked of most lengths
				return m.Equal(b, x).Not()
			case yKnown && y.Text == "1":
				return m.Equal(a, zeroNumber)
			case !xKnown && isLost(a) || !yKnown && isLost(b):
				return m.Logic.Atom(logic.Lost)
			}
			return m.Logic.Atom(logic.Free)
		})
	})
}

func (m *Machine) binary(n *ir.Node) Value {
	op := token.Token(n.N)
	a := m.eval(n.Kids[0])
	if op == token.LAND || op == token.LOR {
		// a || b is !(!a && !b).
		flip := logic.Of(op == token.LOR)
		left, right := m.Truth(a)^flip, logic.False
		m.Under(left, func() { right = m.Truth(m.eval(n.Kids[1])) ^ flip })
		return Bool(m.Logic.And(left, right) ^ flip)
	}
	b := m.eval(n.Kids[1])
	switch op {
	case token.EQL:
		return Bool(m.equal(a, b, n))
	case token.NEQ:
		return Bool(m.equal(a, b, n).Not())
	case token.LSS:
		return Bool(m.less(a, b))
	case token.GTR:
		return Bool(m.less(b, a))
	case token.GEQ:
		return Bool(m.less(a, b).Not())
	case token.LEQ:
		return Bool(m.less(b, a).Not())
	}
	return m.Each(a, func(a Value) Value {
		return m.Each(b, func(b Value) Value { return m.arithmetic(n, a, b) })
	})
}

// maxText bounds the strings that the evaluator builds.
const maxText = 1 << 20

func (m *Machine) arithmetic(n *ir.Node, a, b Value) Value {
	x, xKnown := a.(*Const)
	y, yKnown := b.(*Const)
	if !xKnown || !yKnown {
		prefix := x
		if u, ok := a.(*Unknown); ok {
			prefix = u.Prefix
		}
		return &Unknown{
			Prefix:  prefix,
			Lost:    !xKnown && isLost(a) || !yKnown && isLost(b),
			NonZero: xKnown && !x.Number && x.Text != "" || yKnown && !y.Number && y.Text != "",
		}
	}
	if !x.Number {
		if m.steps += (len(x.Text) + len(y.Text)) / 256; len(x.Text)+len(y.Text) > maxText {
			return Lost()
		}
		out := m.Blame(x, y).Derive(x.Text + y.Text)
		out.Soft = x.Soft || y.Soft
		return out
	}
	if token.Token(n.N) == token.QUO && n.T.Kind == reflect.Float64 {
		return quotient(x, y)
	}
	i, iOK := Integer(x)
	j, jOK := Integer(y)
	const small = 1 << 30
	if !iOK || !jOK || max(i, -i, j, -j) > small {
		return Lost()
	}
	switch op := token.Token(n.N); {
	case op == token.ADD:
		return Int(i + j)
	case op == token.SUB:
		return Int(i - j)
	case op == token.MUL:
		return Int(i * j)
	case op == token.AND:
		return Int(i & j)
	case op == token.OR:
		return Int(i | j)
	case op == token.QUO && j != 0 && n.T.Kind >= reflect.Int && n.T.Kind <= reflect.Uintptr:
		return Int(i / j)
	case op == token.REM && j != 0:
		return Int(i % j)
	}
	return Lost()
}

func quotient(a, b *Const) Value {
	x, xErr := strconv.ParseFloat(a.Text, 64)
	y, yErr := strconv.ParseFloat(b.Text, 64)
	if xErr != nil || yErr != nil || y == 0 {
		return Lost()
	}
	return &Const{Text: strconv.FormatFloat(x/y, 'f', -1, 64), Number: true}
}

// Blame picks the part of a computed string that tells it from its like: one that the caller gave.
func (m *Machine) Blame(parts ...*Const) *Const {
	best := parts[0]
	for _, part := range parts[1:] {
		if part.At.Valid() && (!best.At.Valid() || best.At.Decl == m.frame.decl && part.At.Decl != m.frame.decl) {
			best = part
		}
	}
	return best
}
