package eval

import (
	"cmp"
	"go/token"
	"reflect"
	"slices"
	"strconv"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/limit"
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
			u.zero, u.askedZero = m.equalsAnother(u, key, kind), true
		}
		return u.zero
	}
	if i := slices.IndexFunc(u.equals, func(e equality) bool { return e.key == key }); i >= 0 {
		return u.equals[i].when
	}
	m.steps += len(u.equals) / 8
	g := m.equalsAnother(u, key, kind)
	u.equals = append(u.equals, equality{key, g})
	return g
}

// equalsAnother returns when u equals a constant that it has not been compared with.
func (m *Machine) equalsAnother(u *Unknown, key string, kind logic.Kind) logic.Guard {
	atom := m.atomOf(u, kind)
	if kind&logic.Failure != 0 {
		atom = atom.Not()
	}
	g := m.Logic.And(m.Logic.And(atom, u.other.Not()), m.between(u, key))
	u.other = m.Logic.Or(u.other, g)
	return g
}

// atomOf returns a new atom for a question about u.
func (m *Machine) atomOf(u *Unknown, kind logic.Kind) logic.Guard {
	if kind == logic.Lost {
		return m.lostAtom(u.cutoff)
	}
	return m.Logic.Atom(kind)
}

// Equal returns when a equals b.
func (m *Machine) Equal(a, b Value) logic.Guard { return m.equal(a, b, nil) }

// Succeeded returns when the error err is nil. A proof may assume that one which is not known is.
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
		if toNil && n != nil && n.Has(ir.OfError) {
			m.checked(a)
		}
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
	case *Struct:
		if same(a, b) && len(a.Fields) == 0 && a.Rest == nil { // as the keys of a context are
			return logic.True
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
	if u.Watcher != nil {
		u.Watcher.Compared(other, m.where())
	}
	switch other := other.(type) {
	case Nil:
		if ofError && toNil {
			return m.unknownEquals(u, zeroKey, logic.Failure|u.kind()&logic.Free)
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
		if other.Watcher != nil {
			other.Watcher.Compared(u, m.where())
		}
		return m.Truth(derived(u, other))
	}
	return m.lostAtom(u.cutoff)
}

func compareConsts(a, b *Const) int {
	if !a.Number {
		return cmp.Compare(a.Text, b.Text)
	}
	i, aSmall := Integer(a)
	j, bSmall := Integer(b)
	if aSmall && bSmall {
		return cmp.Compare(i, j)
	}
	if x, y := number(a.Text), number(b.Text); x != nil && y != nil {
		return x.Cmp(y)
	}
	return cmp.Compare(a.Text, b.Text)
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
		return Bool(m.less(a, b, n.Has(ir.Counted)))
	case token.GTR:
		return Bool(m.less(b, a, n.Has(ir.Counted)))
	case token.GEQ:
		return Bool(m.less(a, b, n.Has(ir.Counted)).Not())
	case token.LEQ:
		return Bool(m.less(b, a, n.Has(ir.Counted)).Not())
	}
	return m.Each(a, func(a Value) Value {
		return m.Each(b, func(b Value) Value { return m.arithmetic(n, a, b) })
	})
}

// MaxText is the length of the longest string that is computed.
func MaxText() int { return limit.Size.Value * limit.TextBytes }

// bounded charges for a string that has just been computed, and gives it up if it is too long.
func (m *Machine) bounded(text *Const) Value {
	if m.steps += len(text.Text) / limit.TextBytes; len(text.Text) > MaxText() {
		return m.CutOff(limit.Size)
	}
	return text
}

func (m *Machine) arithmetic(n *ir.Node, a, b Value) Value {
	x, xKnown := a.(*Const)
	y, yKnown := b.(*Const)
	if !xKnown || !yKnown {
		out := derived(a, b)
		out.Prefix, out.NonZero = x, xKnown && !x.Number && x.Text != "" || yKnown && !y.Number && y.Text != ""
		if u, ok := a.(*Unknown); ok {
			out.Prefix = u.Prefix
		}
		return out
	}
	if !x.Number {
		out := m.Blame(x, y).Derive(x.Text + y.Text)
		out.Soft = x.Soft || y.Soft
		return m.bounded(out)
	}
	if token.Token(n.N) == token.QUO && n.T.Kind == reflect.Float64 {
		return quotient(x, y)
	}
	i, iOK := Integer(x)
	j, jOK := Integer(y)
	const small = 1 << 30 // no result below overflows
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
