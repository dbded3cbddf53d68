package eval

import (
	"reflect"
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
)

// This file decides which calls are worth following. One that is not is unknown code.

// matters reports whether a call uses a library, fills a registry, or is given an adapter's value.
func (m *Machine) matters(decl *ir.Decl, code *ir.Node, args []Value) bool {
	return code.Has(ir.Uses) && !onlyLooks(decl) || decl.Has(ir.Registers) || decl.Kind != ir.FuncDecl && code.T == nil ||
		slices.ContainsFunc(args, func(v Value) bool { return watched(v, code) || m.Searching && holdsExposer(v) })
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

func holdsExposer(v Value) bool {
	return holds(v, maxWrapping, func(v Value) bool { _, ok := v.(Exposer); return ok })
}

// holds reports whether v, or what is at most depth fields, pointers and first items within it, matches.
func holds(v Value, depth int, matches func(Value) bool) bool {
	if v = Unbox(v); matches(v) {
		return true
	}
	switch v := v.(type) {
	case *Choice:
		return slices.ContainsFunc(v.Alts, func(alt Alt) bool { return holds(alt.Value, depth, matches) })
	case *Slice:
		return depth > 0 && len(v.items) > 0 && holds(v.items[0].cell.value, depth-1, matches)
	case *Ptr:
		return depth > 0 && holds(v.Cell.value, depth-1, matches)
	case *Struct:
		return depth > 0 && slices.ContainsFunc(v.Fields, func(f Field) bool { return holds(f.Value, depth-1, matches) })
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
	if m.Evaluated == nil || code.T == nil || len(code.T.Results) < 2 || !m.Evaluated(code.T) || slices.ContainsFunc(args, holdsExposer) {
		return false
	}
	m.blind[code]++
	return m.blind[code] > maxFloats
}

// A program's own work touches a library too, if it logs by a flag or parses something with a flag set.
// So under strain, a costly function that keeps running and declares nothing is given up on.
const (
	strainSteps        = 1_000_000 // of a root
	briefStrainSteps   = 100_000   // of a root, under Brief
	packageStrainSteps = 2_000_000 // of all roots, under Brief
	costlySteps        = 300
	maxFruitless       = 4
)

func (m *Machine) strained() bool {
	taken := rootSteps - (m.limit - m.used())
	return taken > strainSteps || m.Brief && (taken > briefStrainSteps || m.used() > packageStrainSteps)
}

// Declared tells that the code that is running has added to the program's surface.
func (m *Machine) Declared() { m.declarations++ }

// harvest notes whether a call that began at the given step has done that.
func (m *Machine) harvest(code *ir.Node, began int, declared bool) {
	switch {
	case !m.strained():
	case declared:
		delete(m.fruitless, code)
	case m.used()-began >= costlySteps:
		m.fruitless[code]++
	}
}

// barren reports whether a function has been given up on, for calls that hand it nothing of a library's.
func (m *Machine) barren(code *ir.Node) bool {
	return m.fruitless[code] >= maxFruitless && m.strained()
}

func telling(v Value) bool { return holdsLibrarys(v) || holdsExposer(v) }

// holdsLibrarys reports whether v is a library's struct, or has one close at hand.
func holdsLibrarys(v Value) bool {
	const near = 2
	return holds(v, near, func(v Value) bool { s, ok := v.(*Struct); return ok && fromLibrary(s) })
}

// mayEnter decides whether to follow a call. Recursion goes on only while it works through something known.
func (m *Machine) mayEnter(code *ir.Node, args []Value, matters bool) bool {
	if code.Body() == nil || m.overdrawn() || m.frame.depth >= maxDepth {
		return false
	}
	if !matters && (m.spent() || futile(code, args) || m.dull[code] >= maxDull && !slices.ContainsFunc(args, constant) || m.skims(code, args)) {
		return false
	}
	if m.repeatsHandler(code, args) || m.barren(code) && !slices.ContainsFunc(args, telling) {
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
