package eval

import (
	"reflect"
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/internal/engine/logic"
)

// This file decides which calls are followed. The results of one that is not are lost. Its
// arguments escape, unless the callee only inspects or describes them.

// A callee is lowered code that is about to be called.
type callee struct {
	fn       Value
	decl     *ir.Decl
	code     *ir.Node
	types    []*ir.Type
	captured []*Cell
}

// A treatment is what becomes of a call, if no limit is in the way.
type treatment uint8

const (
	asRelevant  treatment = iota // it is followed
	asHelper                     // it is followed within a small allowance
	asRealWork                   // it is not followed, and its arguments escape
	asDisplay                    // it only shows its arguments, as the writer of a manual does, and tells its caller nothing
	asCatalogue                  // it makes tools for no server
)

func (m *Machine) treatmentOf(c callee, args []Value) treatment {
	_, declared := c.fn.(*Func)
	switch relevant := m.relevant(c, args); {
	case !relevant && m.needless(c, args):
		return asRealWork
	case !relevant && declared && !m.Parsed && onlyInspects(c.decl) && !slices.ContainsFunc(c.code.T.Results, plain):
		return asDisplay
	case m.onlyDescribes(c, args):
		return asCatalogue
	case relevant:
		return asRelevant
	}
	return asHelper
}

// enter follows a call, or else stands in for it.
func (m *Machine) enter(c callee, args []Value, results int) Value {
	switch how := m.treatmentOf(c, args); how {
	case asRealWork:
		return m.pass(c, args, results, Exposure{How: Escaped, overlooked: true})
	case asDisplay:
		m.Expose(Exposure{How: Used, Shown: true}, args...)
		return m.pass(c, args, results, Exposure{How: Modified})
	case asCatalogue:
		m.OnUnsure()
		m.spareRoots(c.decl)
		return unknownResults(results, Unknown{})
	default:
		return m.follow(c, args, results, how == asRelevant)
	}
}

// follow runs a call, unless a limit or an endless recursion is in the way.
func (m *Machine) follow(c callee, args []Value, results int, relevant bool) Value {
	cutoff := m.exhausted()
	if cutoff == nil && m.frame.depth >= limit.Depth.Value {
		cutoff = &limit.Cutoff{Limit: limit.Depth, At: m.blame(func(*frame) bool { return true })}
	}
	if cutoff == nil && !relevant {
		cutoff = m.helperSpent()
	}
	if cutoff == nil {
		var endless bool
		if endless, cutoff = m.recursion(c, args); endless {
			return m.pass(c, args, results, Exposure{How: Escaped})
		}
	}
	if c.code.Has(ir.Uses) && (cutoff != nil && onlyInspects(c.decl) || c.decl.Has(ir.Varies)) {
		m.OnUnsure()
	}
	if cutoff != nil {
		if c.code.Has(ir.Touches) && relevant || cutoff.Limit.Budget() && (c.code.Has(ir.Touches) || c.handed(args)) {
			m.abandon(cutoff)
		}
		return m.pass(c, args, results, Exposure{How: Escaped, Cutoff: cutoff})
	}
	return m.runOnce(c, args, results, relevant)
}

// relevant reports whether a call may bear on the surface. Any other is a helper, and has a small budget.
func (m *Machine) relevant(c callee, args []Value) bool {
	switch {
	case c.decl.Has(ir.Registers) && m.initialising:
		return true
	case (c.code.Has(ir.Uses) || c.code.Has(ir.Declares) && !m.Parsed) && !onlyInspects(c.decl) && !m.idleSchemas(c) && (m.central(c) || c.handed(args)):
		return true
	case m.Parsed && slices.ContainsFunc(args, holdsAdapters):
		return true
	}
	return slices.ContainsFunc(args, func(v Value) bool {
		if box, ok := v.(*Box); ok && !c.code.Has(ir.Uses) && box.Type.Kind == reflect.Pointer && m.Modelled(box.Type.Base().PkgPath()) {
			return true // the code takes a library's value through an interface of its own
		}
		_, isAdapters := Unbox(v).(Exposer)
		return isAdapters
	})
}

// central reports whether code that touches a library bears on the surface even if it is handed nothing of it.
// Other such code makes flag sets for its own use, or values that have a method which does.
func (m *Machine) central(c callee) bool {
	if _, declared := c.fn.(*Func); m.Parsed && declared && c.decl.Has(ir.Standalone) && c.decl.Has(ir.Declares) {
		return slices.Contains(m.callbacks, c.code) // findStandalone has it evaluated once
	}
	if m.idleSchemas(c) {
		return false
	}
	own := c.code.Has(ir.Own) && !c.decl.Pkg.ThirdParty
	return own || c.code.Has(ir.Public) || c.decl.Has(ir.Public) && c.decl.Pkg.ThirdParty
}

// idleSchemas reports whether code only works with schemas, and no call under way could make them those of tools.
func (m *Machine) idleSchemas(c callee) bool {
	return !c.code.Has(ir.Surface) && !m.serving && !m.initialising
}

// onlyDescribes reports whether a hook calls a function that makes tools for no server, as one that writes their manual does.
// It is given nothing that could lead to a server, has none at hand, and neither stores the tools nor returns them.
func (m *Machine) onlyDescribes(c callee, args []Value) bool {
	_, declared := c.fn.(*Func)
	return m.Parsed && declared && c.decl.Has(ir.Declares) && !c.decl.Has(ir.Hosts|ir.Registers|ir.Exits) &&
		len(c.code.Params()) == len(c.code.T.Args) && !slices.ContainsFunc(c.code.T.Args, func(t *ir.Type) bool { return !plain(t) }) &&
		!slices.ContainsFunc(c.code.T.Results, func(t *ir.Type) bool { return t.Name != "error" }) && !slices.ContainsFunc(args, holdsAdapters)
}

// spareRoots keeps d, and the functions of this package that it leads to, from being evaluated by themselves,
// unless they make a library's value in their own code.
func (m *Machine) spareRoots(d *ir.Decl) {
	if d == nil || d.Pkg != m.Program.Pkg || d.Kind != ir.FuncDecl || !d.Has(ir.Touches) || m.reached[d] {
		return
	}
	makes := false
	d.Code().Walk(func(n *ir.Node) {
		path, _ := ir.SplitSymbol(n.S)
		makes = makes || n.Op == ir.StructLit && m.Modelled(n.T.PkgPath()) || n.Op == ir.FuncRef && m.Modelled(path)
	})
	if !makes {
		m.reached[d] = true
		for _, sym := range d.Refs {
			m.spareRoots(m.Program.Decl(sym))
		}
	}
}

// handed reports whether a call is given a library's value, or a function that uses one.
func (c callee) handed(args []Value) bool {
	leads := func(v Value) bool {
		closure, ok := v.(*Closure)
		return holdsTagged(v) || ok && closure.code.Has(ir.Own|ir.Public)
	}
	return slices.ContainsFunc(args, leads) || slices.ContainsFunc(c.captured, func(cell *Cell) bool { return leads(cell.value) })
}

// needless reports whether a helper does the program's real work. Once the command line is parsed, code that
// declares nothing is of interest only for what it does with the user's input, and for the names that it
// computes. It can compute one only from constants, or from nothing at all.
func (m *Machine) needless(c callee, args []Value) bool {
	switch {
	case !m.Parsed, m.closely, c.decl.Has(ir.Registers) && m.declaring, c.code.Has(ir.Touches) && c.handed(args):
		return false
	case c.code.Has(ir.Uses):
		return !m.central(c)
	case m.declaring, len(args) == 0:
		return false
	}
	computes := slices.ContainsFunc(c.code.T.Results, func(t *ir.Type) bool {
		return plain(t) && t.Elem == nil || t.Elem != nil && t.Elem.Kind == reflect.String
	})
	return !slices.ContainsFunc(args, func(v Value) bool {
		switch v := v.(type) {
		case Comparer:
			return true
		case *Const:
			return computes || c.code.Has(ir.Touches)
		case *Struct, *Ptr:
			return len(c.code.T.Results) == 1 && c.code.T.Results[0].Kind == reflect.String && holds(v, ownFields, isText)
		case *Unknown:
			return v.Watcher != nil || v.list != nil && !v.list.Vague
		case *Box:
			_, constant := v.Value.(*Const)
			return constant && computes || m.hasMethods(v.Type, ir.Declares)
		}
		return false
	})
}

// ownFields is the depth of a struct's own fields behind a pointer. Text that lies deeper belongs to the program's real work.
const ownFields = 2

func isText(v Value) bool {
	c, ok := Text(v)
	return ok && c.Text != ""
}

// Closely runs f, in which an adapter needs the result of every helper.
func (m *Machine) Closely(f func()) {
	closely := m.closely
	m.closely = true
	f()
	m.closely = closely
}

// plain reports whether t is a boolean, a number or a string, or a slice of those.
func plain(t *ir.Type) bool {
	for t.Kind == reflect.Slice && t.Elem != nil {
		t = t.Elem
	}
	return t.Kind > reflect.Invalid && t.Kind < reflect.Array || t.Kind == reflect.String
}

// hasMethods reports whether t, or what it points to, has a method with a flag of ir.Usage.
func (m *Machine) hasMethods(t *ir.Type, usage ir.Flags) bool {
	name := t.Base().Name
	if name == "" {
		return false
	}
	flags, ok := m.methodSets[name]
	if !ok {
		if set := m.Program.Decl(ir.MethodsOf(name)); set != nil {
			flags = set.Flags
		}
		m.methodSets[name] = flags
	}
	return flags&usage != 0
}

// onlyInspects reports whether a function shows a library's values and hands none of them back.
func onlyInspects(decl *ir.Decl) bool {
	return decl.Has(ir.Inspects) && !slices.ContainsFunc(decl.Code().T.Results, func(t *ir.Type) bool { return !plain(t) && t.Name != "error" })
}

// recursion reports whether a call would only do again what a call under way is doing. A recursion that
// depends on unknown conditions goes on only while it works through something known, up to a limit.
func (m *Machine) recursion(c callee, args []Value) (endless bool, cutoff *limit.Cutoff) {
	active, unsure, advances := 0, 0, false
	for f := m.frame; f != nil; f = f.caller {
		if f.code != c.code {
			continue
		}
		for i := 0; active == 0 && i < min(len(args), len(f.args)); i++ {
			advances = advances || structured(args[i]) && !same(args[i], f.args[i])
		}
		if active++; f.entry != m.Guard {
			unsure++
		}
	}
	switch {
	case unsure == 0:
		return false, nil
	case !advances || !c.code.Has(ir.Uses):
		return true, nil
	case unsure >= limit.Turns.Value:
		return false, m.cutoffHere(limit.Turns)
	}
	return false, nil
}

func structured(v Value) bool {
	switch v := Unbox(v).(type) {
	case *Ptr:
		return !v.Cell.foreign
	case *Struct:
		return v.Rest == nil || len(v.Fields) > 0 // or else nothing is known of it
	case *Slice, *Map, *Closure:
		return true
	}
	return false
}

// pass stands in for a call that is not followed.
func (m *Machine) pass(c callee, args []Value, results int, how Exposure) Value {
	if _, isClosure := c.fn.(*Closure); isClosure {
		m.expose(how, c.fn)
	}
	if m.expose(how, args...); m.Program.Main && (c.code.Has(ir.Ambient) || c.decl.Has(ir.Standalone)) {
		m.findStandalone(c.decl)
	}
	if how.How == Escaped && (c.code.Has(ir.Declares) || c.decl.Has(ir.Registers)) {
		m.exposeVariables(c.decl, how)
	}
	return unknownResults(results, Unknown{cutoff: how.Cutoff})
}

// findStandalone schedules the standalone functions that d may call. Only a program has all the flags that they read.
func (m *Machine) findStandalone(d *ir.Decl) {
	if d == nil || d.Kind == ir.MethodsDecl || !d.Has(ir.Ambient|ir.Standalone) || m.searched[d] {
		return
	}
	m.searched[d] = true
	if d.Has(ir.Standalone) && !m.reached[d] && (!d.Pkg.ThirdParty || !d.Has(ir.Declares)) {
		m.schedule(&Func{Sym: d.Sym}, d.Code())
	}
	for _, sym := range d.Refs {
		m.findStandalone(m.Program.Decl(sym))
	}
}

// exposeVariables exposes the package-level variables that d can reach, once in each region.
func (m *Machine) exposeVariables(d *ir.Decl, how Exposure) {
	reach := m.variables[d]
	if reach == nil {
		reach = new(variables)
		for _, needed := range m.Program.Reach(d) {
			if needed.Kind == ir.VarDecl {
				reach.syms = append(reach.syms, needed.Sym)
			}
		}
		m.variables[d] = reach
	}
	if reach.exposedIn == m.region {
		return
	}
	reach.exposedIn = m.region
	for _, sym := range reach.syms {
		if g := m.globals[sym]; g != nil {
			m.expose(how, &Ptr{Cell: g.cell})
		} else if how.Cutoff != nil && m.Program.Decl(sym).Has(ir.Mutable) {
			m.unseenWrites[sym] = how.Cutoff
		}
	}
}

// variables are those that some function can reach.
type variables struct {
	syms      []string
	exposedIn *region
}

func holdsAdapters(v Value) bool {
	return holds(v, limit.Wrapping.Value, func(v Value) bool { _, ok := v.(Exposer); return ok })
}

func holdsTagged(v Value) bool {
	return holds(v, limit.Wrapping.Value, func(v Value) bool {
		_, isAdapters := v.(Exposer)
		s, isStruct := v.(*Struct)
		return isAdapters || isStruct && s.Tag != nil
	})
}

// leadsToLibrary reports whether v holds a library's value, or code that touches a library.
func (m *Machine) leadsToLibrary(v Value) bool {
	return holds(v, limit.Wrapping.Value, func(v Value) bool {
		switch v := v.(type) {
		case *Struct:
			return m.fromLibrary(v) || m.hasMethods(v.Type, ir.Touches)
		case *Closure, *Func:
			_, touches := m.Signature(v)
			return touches
		}
		_, isAdapters := v.(Exposer)
		return isAdapters
	})
}

// holds reports whether v matches, or something does that is at most depth fields, pointers and first items within it.
func holds(v Value, depth int, matches func(Value) bool) bool {
	if v = Unbox(v); matches(v) {
		return true
	}
	switch v := v.(type) {
	case *Choice:
		return slices.ContainsFunc(v.Alts, func(alt Alt) bool { return holds(alt.Value, depth, matches) })
	case *Slice:
		return depth > 0 && len(v.items) > 0 && holds(v.items[0].cell.value, depth-1, matches)
	case *Map:
		return depth > 0 && len(v.entries) > 0 && holds(v.entries[0].cell.value, depth-1, matches)
	case *Ptr:
		return depth > 0 && holds(v.Cell.value, depth-1, matches)
	case *Struct:
		return depth > 0 && v.Tag == nil && slices.ContainsFunc(v.Fields, func(f Field) bool { return holds(f.Value, depth-1, matches) })
	}
	return false
}

// lostAtom returns a new condition that is not known, because of the cutoff if that is not nil.
func (m *Machine) lostAtom(cutoff *limit.Cutoff) logic.Guard {
	if cutoff != nil {
		return m.Logic.Cut(cutoff)
	}
	return m.Logic.Atom(logic.Lost)
}
