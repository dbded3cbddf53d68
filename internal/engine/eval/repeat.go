package eval

import (
	"hash/maphash"
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/internal/engine/logic"
)

// A call that declared nothing and returned nothing known would only record the same reads again if it
// were repeated with the same arguments. So a costly one is not repeated within one root, nor, once the
// command line is parsed, among all hooks and handlers.

// repeats holds, for a function that has made such a call, the digests of the arguments of its later ones.
type repeats map[uint64]repeat

type repeat struct {
	proven bool    // the call was provably reached, so that no other can prove more
	known  bool    // something was known of its result
	in     *region // that of its root
}

// runOnce runs a call, unless it would be such a repetition.
func (m *Machine) runOnce(c callee, args []Value, results int, relevant bool) Value {
	if m.closely {
		return m.run(c, args, relevant)
	}
	table := &m.root.repeats
	if m.Parsed {
		table = &m.lateRepeats
	}
	earlier := (*table)[c.code]
	var key uint64
	var proven bool
	if earlier != nil {
		key = m.digest(c.fn, args)
		proven, _ = m.Logic.Attempt(m.Guard, m.Given)
		if last, again := earlier[key]; again && (last.proven || !proven) {
			if last.in != m.region && c.code.Has(ir.Uses) {
				m.OnUnsure() // what it reads is recorded for another command
			}
			cutoff := m.cutoffHere(limit.RepeatSteps)
			if result := m.pass(c, args, results, Exposure{How: Lent, Cutoff: cutoff}); last.known {
				return result
			}
			return unknownResults(results, Unknown{})
		}
	}
	began, declarations := m.used(), m.declarations
	result := m.run(c, args, relevant)
	cost := m.used() - began
	// Plain data is not worth the steps of a whole helper, to code that declares nothing.
	dear := cost > limit.HelperSteps.Value/4 && m.Parsed && !m.declaring
	if cost < limit.RepeatSteps.Value || m.declarations != declarations || c.decl.Has(ir.Registers) && !dear {
		return result
	}
	switch known := informative(result); {
	case known && (!dear || slices.ContainsFunc(partsOf(result), m.leadsToLibrary)):
	case earlier != nil:
		earlier[key] = repeat{proven, known, m.region}
	case *table == nil:
		*table = map[*ir.Node]repeats{c.code: {}}
	default:
		(*table)[c.code] = repeats{}
	}
	return result
}

func partsOf(result Value) Tuple {
	if tuple, ok := result.(Tuple); ok {
		return tuple
	}
	return Tuple{result}
}

// informative reports whether anything is known of a result that a caller could use.
func informative(v Value) bool {
	switch v := Unbox(v).(type) {
	case Tuple:
		return slices.ContainsFunc(v, informative)
	case *Choice:
		return !slices.ContainsFunc(v.Alts, func(alt Alt) bool { u, ok := alt.Value.(*Unknown); return ok && !u.NonZero }) &&
			slices.ContainsFunc(v.Alts, func(alt Alt) bool { return informative(alt.Value) })
	case Bool:
		return v <= Bool(logic.True)
	case *Slice:
		return !v.Open || slices.ContainsFunc(v.items, func(it item) bool { return informative(it.cell.value) })
	case *Unknown, Nil, nil:
		return false
	}
	return true
}

// digest hashes what is known of a function value and its arguments. All unknown values are alike,
// and a library's or an adapter's value counts by its identity.
func (m *Machine) digest(fn Value, args []Value) uint64 {
	d := digester{left: limit.RepeatSteps.Value, identities: &m.identities}
	d.SetSeed(seed)
	for _, v := range args {
		d.value(v, limit.Wrapping.Value)
		d.left = max(d.left, limit.RepeatSteps.Value)
	}
	d.value(fn, limit.Wrapping.Value)
	return d.Sum64()
}

var seed = maphash.MakeSeed()

type digester struct {
	maphash.Hash
	left       int // how many more values it may look at
	identities *identities
}

// identities holds what has been hashed by its address. Were it collected, another value could get that address, and so its digest.
type identities struct {
	tags  map[Tag]bool
	hosts map[Exposer]bool
}

func identify[T comparable](d *digester, kept *map[T]bool, v T) {
	if *kept == nil {
		*kept = map[T]bool{}
	}
	(*kept)[v] = true
	maphash.WriteComparable(&d.Hash, v)
}

func (d *digester) value(v Value, depth int) {
	if d.left--; d.left < 0 || depth < 0 {
		return
	}
	switch v := v.(type) {
	case *Const:
		maphash.WriteComparable(&d.Hash, v.Text)
	case Bool:
		maphash.WriteComparable(&d.Hash, min(v, Bool(logic.True)+1))
	case *Box:
		maphash.WriteComparable(&d.Hash, v.Type.Base().Name)
		d.value(v.Value, depth)
	case *Choice:
		for _, alt := range v.Alts {
			d.value(alt.Value, depth)
		}
	case *Ptr:
		for _, name := range v.Path {
			maphash.WriteComparable(&d.Hash, name)
		}
		d.value(v.Cell.value, depth-1)
	case *Struct:
		if v.Tag != nil {
			identify(d, &d.identities.tags, v.Tag)
			return
		}
		for _, f := range v.Fields {
			d.value(f.Value, depth-1)
		}
	case *Slice:
		for _, it := range v.items[:min(len(v.items), max(d.left, 0))] {
			d.value(it.cell.value, depth-1)
		}
	case *Map:
		for _, e := range v.entries[:min(len(v.entries), max(d.left, 0))] {
			d.value(e.key, depth)
			d.value(e.cell.value, depth-1)
		}
	case *Func:
		maphash.WriteComparable(&d.Hash, v.Sym)
		d.value(v.Recv, depth)
	case *Closure:
		maphash.WriteComparable(&d.Hash, v.code)
		for _, cell := range v.captured {
			d.value(cell.value, depth-1)
		}
	case Exposer:
		identify(d, &d.identities.hosts, v)
	}
}
