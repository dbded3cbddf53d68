package eval

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/limit"
)

// How says what other code may do with a value.
type How uint8

const (
	// Used values are put to some use, and so are no orphans, but are not changed.
	Used How = iota
	// Modified values may be changed by code of their own package that does not touch a library.
	Modified
	// Lent values were handed to code that has been seen to leave the libraries' values among them alone.
	Lent
	// Published values are within reach of other packages, through a variable or a result.
	Published
	// Escaped values were handed to code that is not followed.
	Escaped
)

// Exposure describes how other code can reach a value.
type Exposure struct {
	How     How
	Holder  *ir.Decl      // the declaration that publishes it
	Cutoff  *limit.Cutoff // why the other code is not followed, if a limit is the reason
	Skipped bool          // the other code cannot run here, and OnSkip has been told of it
	Shown   bool          // the other code only shows what is declared, at once
	Watched bool          // the other code is a library's, whose adapter tells what it reads of data

	// overlooked is set when the code would have been followed, had it been seen to get an adapter's value.
	overlooked bool
	variable   bool // what is exposed is a package-level variable
	// table is set when other code may add to that variable, but leaves the rows that are there alone.
	table bool
}

// Exposer is a host value that wants to know when other code can reach it.
type Exposer interface{ Expose(Exposure) }

// Changer is a Tag of a struct whose fields count.
type Changer interface {
	// Changed returns what is known of s after unknown code has had a pointer to it.
	Changed(s *Struct) *Struct
}

// exposureState lets an exposure skip what an earlier one has seen, until any of that changes.
type exposureState struct {
	last   uint32
	stamps [Escaped + 1]uint32
	quiet  bool // see Quietly
}

func (s *exposureState) renew() {
	for i := range s.stamps {
		s.last++
		s.stamps[i] = s.last
	}
}

// Escape hands values to code that is not followed.
func (m *Machine) Escape(values ...Value) { m.expose(Exposure{How: Escaped}, values...) }

// expose is Expose, except that nothing escapes from code that only shows what is declared.
func (m *Machine) expose(how Exposure, values ...Value) {
	if m.inspecting && how.How != Used {
		how.How = Modified
	}
	m.Expose(how, values...)
}

// Expose tells that other code can reach values.
func (m *Machine) Expose(how Exposure, values ...Value) {
	if how.How == Published {
		m.exposure.last++
		m.exposure.stamps[Published] = m.exposure.last
	}
	if !m.Parsed && !how.Watched && (how.How != Modified || m.inspecting) {
		m.Share(values...)
	}
	w := exposer{Machine: m, Exposure: how, stamp: m.exposure.stamps[how.How]}
	for _, v := range values {
		w.direct = true
		w.visit(v, how.How != Used)
	}
}

type exposer struct {
	*Machine
	Exposure
	stamp    uint32
	direct   bool // the value is handed over under its own type, so the other code knows that type
	interior []*Ptr
}

// visit walks v. With change set, it havocs what is behind pointers and in maps.
func (w *exposer) visit(v Value, change bool) {
	direct := w.direct
	w.direct = false
	w.steps++
	switch v := v.(type) {
	case *Ptr:
		w.pointer(v, change, direct)
	case *Struct:
		w.fields(v, nil, change && !w.fromLibrary(v))
	case *Slice:
		for _, it := range v.items {
			if it.cell.stamp != w.stamp {
				it.cell.stamp, w.direct = w.stamp, direct
				w.visit(it.cell.value, change && !w.table)
			}
		}
	case *Map:
		if v.stamp != w.stamp {
			if v.stamp, v.public = w.stamp, v.public || w.variable; change {
				w.open(v)
			}
			for _, e := range v.entries {
				e.cell.stamp, e.cell.public = w.stamp, v.public
				w.visit(e.cell.value, change && !w.table)
			}
			for _, a := range v.attachments {
				a.cell.stamp, a.cell.public = w.stamp, v.public
				w.visit(Tuple{a.key, a.cell.value}, change)
			}
		}
	case *Box:
		w.visit(v.Value, change)
		w.methods(v)
	case *Choice:
		for _, alt := range v.Alts {
			w.direct = direct
			w.visit(alt.Value, change)
		}
	case Tuple:
		for _, part := range v {
			w.visit(part, change)
		}
	case *Closure, *Func, *Native:
		w.function(v, change)
	case *Unknown:
		if v.blur(); v.target != nil && change {
			w.visit(&Ptr{Cell: v.target}, change)
		}
	case Exposer:
		how := w.told()
		if w.overlooked {
			how.Cutoff = w.cutoffHere(limit.Wrapping)
		}
		v.Expose(how)
	}
}

func (m *Machine) fromLibrary(s *Struct) bool { return m.Modelled(s.Type.PkgPath()) }

// told returns the exposure as adapters get to see it.
func (w *exposer) told() Exposure {
	if w.How == Lent {
		return Exposure{How: Used}
	}
	return w.Exposure
}

func (w *exposer) pointer(p *Ptr, change, direct bool) {
	switch {
	case len(p.Path) > 0:
		if slices.ContainsFunc(w.interior, p.Same) {
			return
		}
		w.interior = append(w.interior, p)
	case p.Cell.stamp == w.stamp && !direct:
		return
	default:
		p.Cell.stamp = w.stamp
	}
	p.Cell.public = p.Cell.public || w.variable
	// Code that gets a library's value inside another cannot change it, or it would have been followed.
	knows := direct && w.How == Escaped
	changed := w.update(p.Cell.value, p.Path, nil, ir.Loc{}, func(v Value) Value {
		s, isStruct := v.(*Struct)
		if !isStruct {
			w.visit(v, change)
		} else if w.fields(s, p, change && (knows || !w.fromLibrary(s))); w.fromLibrary(s) && knows && s.Tag == nil {
			return w.havocFields(s, true, w.Cutoff)
		} else if changer, ok := s.Tag.(Changer); ok && knows {
			return changer.Changed(s)
		}
		if !change {
			return v
		}
		return w.havoc(v, w.How == Escaped || w.How == Lent, w.Cutoff)
	})
	if change {
		w.write(p.Cell, changed)
	}
}

func (w *exposer) fields(s *Struct, ref *Ptr, change bool) {
	if s.Tag != nil {
		if w.How != Modified {
			s.Tag.Expose(s, ref, w.told())
		}
		return
	}
	for _, f := range s.Fields {
		if inner, ok := f.Value.(*Struct); ok && ref != nil {
			w.fields(inner, ref.Field(f.Name), change && !w.fromLibrary(inner))
		} else {
			w.visit(f.Value, change)
		}
	}
}

// calls reports whether the other code may call the functions that it gets.
func (w *exposer) calls() bool {
	return w.How == Escaped || w.How == Lent || w.How == Published && w.Holder.Pkg == w.Program.Pkg
}

func (w *exposer) function(fn Value, change bool) {
	switch fn := fn.(type) {
	case *Native:
		for _, v := range fn.Holds {
			w.visit(v, change)
		}
	case *Func:
		if w.Watched && !w.Parsed {
			w.Share(fn) // what holds it is about to forget it
		}
		if d := w.declOf(fn); d == nil || !d.Has(ir.Touches) || !w.calls() || !w.schedule(fn, d.Code()) {
			w.visit(fn.Recv, change)
		}
	case *Closure:
		if fn.adopted || w.calls() && fn.scheduledIn == w.region {
			return
		}
		if w.calls() && !w.Parsed {
			w.Share(fn) // what holds it may be about to forget it
		}
		// A closure that is evaluated tells exactly what it does to what it holds.
		followed := w.calls() && w.schedule(fn, fn.code)
		if followed {
			fn.scheduledIn = w.region
		}
		// Any other can read only what it holds, which is exposed here, unless it uses package-level variables.
		fn.called = fn.called || w.calls() && !fn.code.Has(ir.Ambient)
		for i, capture := range fn.code.Captures() {
			cell := fn.captured[i]
			if capture.Has(ir.Define) && change && w.calls() {
				w.write(cell, w.havoc(cell.value, true, w.Cutoff))
			}
			if !followed && cell.stamp != w.stamp {
				cell.stamp = w.stamp
				w.visit(cell.value, change)
			}
		}
	}
}

// methods lets the other code call those methods of an interface value that may declare something without being
// handed a library's value or handing one back. What the value itself holds has escaped anyway.
func (w *exposer) methods(box *Box) {
	if !w.calls() || !w.hasMethods(box.Type, ir.Declares) {
		return
	}
	// Only less is known of a variable each time that it escapes, so the first time will do.
	if ptr, ok := box.Value.(*Ptr); ok && len(ptr.Path) == 0 && !ptr.Cell.public {
		key := escapedReceiver{ptr.Cell, box.Type.Base().Name, w.Parsed}
		if w.escapedReceivers[key] {
			return
		}
		w.escapedReceivers[key] = true
	}
	for _, method := range w.declaringMethods(box.Type.Base().Name) {
		fn, _ := w.method(box.Type, box.Value, method.name, nil)
		w.schedule(fn, method.code)
	}
}

type escapedReceiver struct {
	cell     *Cell
	typeName string
	parsed   bool
}

type namedMethod struct {
	name string
	code *ir.Node
}

// declaringMethods lists those methods for a type of the user's.
func (m *Machine) declaringMethods(typeName string) []namedMethod {
	methods, known := m.declaringSets[typeName]
	if known {
		return methods
	}
	modelled := func(t *ir.Type) bool {
		for t.Elem != nil {
			t = t.Elem
		}
		return m.Modelled(t.PkgPath())
	}
	if set := m.Program.Decl(ir.MethodsOf(typeName)); !set.Pkg.ThirdParty {
		for _, member := range set.Code().Kids {
			d := m.Program.Decl(typeName + "." + member.S)
			if member.Op != ir.Invoke || d == nil || !d.Has(ir.Exported) || !d.Has(ir.Declares) {
				continue
			}
			if sig := d.Code().T; d.Has(ir.Ambient) || !slices.ContainsFunc(sig.Args, modelled) && !slices.ContainsFunc(sig.Results, modelled) {
				methods = append(methods, namedMethod{member.S, d.Code()})
			}
		}
	}
	m.declaringSets[typeName] = methods
	return methods
}
