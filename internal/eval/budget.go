package eval

import (
	"reflect"
	"slices"

	"github.com/opvet/opvet/internal/ir"
	"github.com/opvet/opvet/internal/library"
	"github.com/opvet/opvet/internal/logic"
)

// The budgets count steps, never time, so that every machine gets the same result.
// Past one, calls are no longer followed and loops no longer unrolled.
const (
	packageSteps = 40_000_000
	rootSteps    = 10_000_000
	maxDepth     = 200
	maxRecursion = 10
)

// A helper is worth following while it works on what is known. So it is rationed in doubts,
// the conditions that it cannot decide, and gets more of them for each row of a table.
const (
	helperSteps  = 20_000
	helperDoubts = 16
	rowSteps     = 1_000
	rowDoubts    = 8
)

// allowance is the step and the atom at which the helper that is running must wind up.
type allowance struct {
	rationed      bool
	steps, doubts int
}

func (m *Machine) used() int { return m.steps + m.Logic.Work() }

func (m *Machine) overdrawn() bool { return m.used() > m.limit }

func (m *Machine) spent() bool {
	return m.overdrawn() || m.helper.rationed && (m.used() > m.helper.steps || m.Logic.Atoms() > m.helper.doubts)
}

// budget lets f take at most the given number of steps more. They are not charged to the code around
// it, so that one command that runs out leaves the others theirs.
func (m *Machine) budget(steps int, f func()) {
	left := m.limit - m.used()
	m.limit = min(m.used()+steps, packageSteps)
	defer m.ration(true)()
	f()
	m.limit = min(m.used()+left, packageSteps)
}

// ration sets the allowance for a call, and returns the function that ends it.
// Code that matters is not rationed, nor charged to the helper that calls it.
func (m *Machine) ration(matters bool) func() {
	outer, steps, atoms := m.helper, m.used(), m.Logic.Atoms()
	if matters {
		m.helper = allowance{}
	} else if !outer.rationed {
		m.helper = allowance{true, steps + helperSteps, atoms + helperDoubts}
	}
	return func() {
		if matters || !outer.rationed {
			m.helper = allowance{outer.rationed, outer.steps + m.used() - steps, outer.doubts + m.Logic.Atoms() - atoms}
		}
	}
}

// A loop that declares nothing, as one that writes a manual from the tools, gets this many steps and more for each row.
const (
	idleSteps    = 20_000
	idleRowSteps = 500
)

// watchIdling returns the test of whether a loop over some rows has worked too long since an adapter last recorded anything.
func (m *Machine) watchIdling(rows int) func() bool {
	seq, since := m.seq, m.used()
	return func() bool {
		if m.seq != seq {
			seq, since = m.seq, m.used()
		}
		return m.used()-since > idleSteps+rows*idleRowSteps
	}
}

// credit extends a helper's allowance for one row of a table.
func (m *Machine) credit(row Value) {
	if structured(row) {
		m.helper.steps += rowSteps
		m.helper.doubts += rowDoubts
	} else if _, known := Unbox(row).(*Const); known {
		m.helper.steps += rowSteps / 10
		m.helper.doubts++
	}
}

// matters reports whether a call uses a library, fills a registry, or is given an adapter's value.
func (m *Machine) matters(decl *ir.Decl, code *ir.Node, args []Value) bool {
	return code.Has(ir.Uses) && !onlyLooks(decl) || decl.Has(ir.Registers) || decl.Kind != ir.FuncDecl && code.T == nil ||
		slices.ContainsFunc(args, func(v Value) bool { return watched(v, code) || m.Searching && holdsExposer(v, maxWrapping) })
}

// watched reports whether v is an adapter's value, or a library's that code takes through an interface of its own.
func watched(v Value, code *ir.Node) bool {
	if _, isAdapters := Unbox(v).(Exposer); isAdapters {
		return true
	}
	box, ok := v.(*Box)
	return ok && !code.Has(ir.Uses) && box.Type.Kind == reflect.Pointer && library.Declares(box.Type.Base().PkgPath())
}

// maxWrapping bounds the structs and pointers that a program puts around an adapter's value.
const maxWrapping = 5

func holdsExposer(v Value, depth int) bool {
	switch v := Unbox(v).(type) {
	case Exposer:
		return true
	case *Choice:
		return slices.ContainsFunc(v.Alts, func(alt Alt) bool { return holdsExposer(alt.Value, depth) })
	case *Ptr:
		return depth > 0 && holdsExposer(v.Cell.value, depth-1)
	case *Struct:
		return depth > 0 && slices.ContainsFunc(v.Fields, func(f Field) bool { return holdsExposer(f.Value, depth-1) })
	}
	return false
}

// onlyLooks reports whether a function looks at a library's values and hands none of them back.
func onlyLooks(decl *ir.Decl) bool {
	return decl.Has(ir.Looks) && !slices.ContainsFunc(decl.Code().T.Results, func(t *ir.Type) bool {
		for t.Kind == reflect.Slice && t.Elem != nil {
			t = t.Elem
		}
		return !plain(t) && t.Name != "error"
	})
}

func plain(t *ir.Type) bool {
	return t.Kind > reflect.Invalid && t.Kind < reflect.Array || t.Kind == reflect.String
}

// futile reports whether a helper would only compute something plain from what is not known.
func futile(code *ir.Node, args []Value) bool {
	unknown := func(v Value) bool { _, ok := Unbox(v).(*Unknown); return ok }
	all := func(results []*ir.Type) bool {
		return len(results) > 0 && !slices.ContainsFunc(results, func(t *ir.Type) bool { return !plain(t) })
	}
	return len(args) > 0 && len(code.Captures()) == 0 && all(code.T.Results) && !slices.ContainsFunc(args, func(v Value) bool { return !unknown(v) })
}

// A helper that has taken long to compute nothing several times in a row is followed only for constants.
const (
	maxDull   = 2
	dullSteps = 200
)

// skims reports whether Brief passes over a helper: one that is given something, but no constant and no adapter's value.
func (m *Machine) skims(code *ir.Node, args []Value) bool {
	return m.Brief && !code.Has(ir.Touches) && len(args) > 0 && !slices.ContainsFunc(args, func(v Value) bool {
		_, isAdapters := v.(Comparer)
		return isAdapters || constant(v)
	})
}

func constant(v Value) bool {
	_, ok := Unbox(v).(*Const)
	return ok
}

// appraise notes whether a call that began at the given step was worth it.
func (m *Machine) appraise(code *ir.Node, began int, recorded bool, result Value) {
	switch {
	case m.used()-began < dullSteps || code.T == nil || len(code.T.Results) == 0 && !m.looking:
	case (!recorded || m.looking) && !informative(result):
		m.dull[code]++
	default:
		m.dull[code] = -maxDull
	}
}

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

// repeatsHandler reports whether the program has called a handler by itself often enough, with requests of its own making.
func (m *Machine) repeatsHandler(code *ir.Node, args []Value) bool {
	if m.Evaluated == nil || code.T == nil || len(code.T.Results) < 2 || !m.Evaluated(code.T) ||
		slices.ContainsFunc(args, func(v Value) bool { return holdsExposer(v, maxWrapping) }) {
		return false
	}
	m.blind[code]++
	return m.blind[code] > maxFloats
}

// mayEnter decides whether to follow a call. Recursion goes on only while it works through something known.
func (m *Machine) mayEnter(decl *ir.Decl, code *ir.Node, args []Value) bool {
	if code.Body() == nil || m.overdrawn() || m.frame.depth >= maxDepth {
		return false
	}
	if !m.matters(decl, code, args) && (m.spent() || futile(code, args) || m.dull[code] >= maxDull && !slices.ContainsFunc(args, constant) || m.skims(code, args)) {
		return false
	}
	if m.repeatsHandler(code, args) {
		return false
	}
	active, unsure, advances := 0, 0, false
	for f := m.frame; f != nil; f = f.caller {
		if f.code == code {
			for i := 0; active == 0 && i < min(len(args), len(f.args)); i++ {
				advances = advances || structured(args[i]) && !same(args[i], f.args[i])
			}
			if active++; f.entry != m.Guard {
				unsure++
			}
		}
	}
	if active == 0 {
		return true
	}
	return active < maxRecursion && (unsure == 0 || code.Has(ir.Uses) && advances)
}

func structured(v Value) bool {
	switch v := Unbox(v).(type) {
	case *Ptr:
		return !v.Cell.foreign
	case *Struct, *Slice, *Map, *Closure:
		return true
	}
	return false
}

// abandon gives up on a call of code that may do anything to the variables that it reaches.
func (m *Machine) abandon(d *ir.Decl, code *ir.Node) {
	if !code.Has(ir.Touches) || !m.overdrawn() && m.frame.depth < maxDepth {
		return
	}
	if f := m.frame; f.code != nil && f.code.Has(ir.Touches) {
		m.exhaust()
	} else {
		m.cutShort(d, code) // an adapter has called it
	}
	if key := "abandoned " + d.Sym; m.floated[key] != m.region.id+1 {
		m.floated[key] = m.region.id + 1
		for _, needed := range m.Program.Reach([]*ir.Decl{d}) {
			if g := m.globals[needed.Sym]; g != nil {
				m.Escape(&Ptr{Cell: g.cell})
			}
		}
	}
}

// exhaust records that a budget has cut short code that touches a library.
func (m *Machine) exhaust() {
	f := m.frame
	if f.code == nil || !f.code.Has(ir.Touches) || !m.overdrawn() && f.depth < maxDepth {
		return
	}
	m.cutShort(f.decl, f.code)
}

func (m *Machine) cutShort(d *ir.Decl, code *ir.Node) {
	if at := (ir.Loc{Decl: d, Pos: code.Pos}); !slices.Contains(m.Exhausted, at) {
		m.Exhausted = append(m.Exhausted, at)
	}
}
