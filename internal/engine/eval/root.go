package eval

import (
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
)

// Init runs the initialisers of the package and of all that it imports.
//
// A package other than main cannot know what its importers, and their other imports, do to
// package-level variables, so those that can change are loosened and exported ones published.
// Nor does it need the initialisers of an import before it uses a variable that they prepare.
func (m *Machine) Init() {
	m.pending = map[string]ir.Init{}
	m.publishGlobals(publicImports)
	for _, step := range m.Program.Inits {
		if !m.Program.Main && step.Decl.Pkg != m.Program.Pkg {
			m.pending[step.Decl.Pkg.Path] = step
			continue
		}
		m.Trace = &ir.Trace{At: step.Via}
		m.runInitialiser(step.Decl)
		m.Guard, m.live, m.Trace = logic.True, logic.True, nil
	}
	m.publishGlobals(publicAll)
}

// Main runs the function main.
func (m *Machine) Main(d *ir.Decl) {
	m.Isolated(func() { m.Call(&Func{Sym: d.Sym}, 0) })
}

// Root runs a function that nothing was seen to call, with unknown arguments, and publishes its results.
// In a costly package it leaves out one that only calls others, which have their own turns.
func (m *Machine) Root(d *ir.Decl) {
	if !d.Has(ir.Direct) && m.used() > packageStrainSteps {
		return
	}
	m.onNewThread(m.budget, func() {
		m.Expose(Exposure{How: Published, Holder: d}, m.callBlindly(&Func{Sym: d.Sym}, false))
	})
}

func (m *Machine) callBlindly(fn Value, lost bool) Value {
	sig, _ := m.Signature(fn)
	args := make([]Value, len(sig.Args)+1) // one more, in case there is a receiver
	for i := range args {
		args[i] = &Unknown{Lost: lost}
	}
	return m.Call(fn, len(sig.Results), args...)
}

// onNewThread runs f as code that may never run, and whose order among other code is not known.
func (m *Machine) onNewThread(within func(func()), f func()) {
	thread := m.thread
	m.threads++
	m.thread = m.threads
	m.Under(m.Logic.Atom(logic.Lost), func() { m.isolated(within, f) })
	m.thread = thread
}

// Later runs f, which completes what has just been declared, when the current Isolated call is
// otherwise done, on the paths that reach this point.
func (m *Machine) Later(f func()) {
	m.Declared()
	m.postpone(f)
}

func (m *Machine) postpone(f func()) {
	now, trace := m.Now(), m.Trace
	when, thread := now.When, now.Thread
	m.later = append(m.later, func() {
		m.Guard, m.Trace, m.thread = when, trace, thread
		// What went wrong afterwards, and made a constructor give up, is of no interest.
		if survivors := m.Logic.And(when, m.finished); survivors != logic.False {
			m.Guard = survivors
		}
		f()
	})
}

// float runs a function that unknown code may call, at a time and with arguments that are not known.
// It reports false when it has done that often enough.
func (m *Machine) float(fn Value) bool {
	if declared, ok := fn.(*Func); ok {
		if m.floated[declared.Sym]++; m.floated[declared.Sym] > maxFloats {
			return false
		}
	}
	if d := m.declOf(fn); onlyLooks(d) {
		return true
	}
	if m.floating >= maxFloating {
		return false
	}
	depth, late := m.floating+1, m.Parsed
	m.postpone(func() {
		outer, parsed := m.floating, m.Parsed
		m.floating, m.Parsed = depth, parsed || late
		m.onNewThread(m.unrationed, func() { m.Escape(m.callBlindly(fn, true)) }) // on the steps of the root that let it go
		m.floating, m.Parsed = outer, parsed
	})
	return true
}

// The bounds on functions that unknown code may call: how often one is evaluated,
// and how many in a chain may each hand the next to unknown code.
const (
	maxFloats   = 4
	maxFloating = 6
)

// Isolated runs f, which may or may not run and must not mislead what runs after it: whatever it
// changes of older variables becomes unknown. Then it runs all that f left for Later.
func (m *Machine) Isolated(f func()) { m.isolated(m.budget, f) }

func (m *Machine) isolated(within func(func()), f func()) {
	guard, live, frameLive, trace, thread, later, finished := m.Guard, m.live, m.frame.live, m.Trace, m.thread, m.later, m.finished
	given := m.Given
	m.later, m.Given = nil, guard
	m.inRegion(func() {
		within(func() {
			f()
			m.finished = m.Guard
			m.live = live
			m.Drain()
		})
	}, func(before, after Value) Value {
		return m.differing(before, after, func(before, _ Value) Value { return m.widen(before) })
	})
	m.Guard, m.live, m.frame.live, m.Trace, m.thread, m.later, m.finished = guard, live, frameLive, trace, thread, later, finished
	m.Given = given
}

// Drain runs all that was left for Later.
func (m *Machine) Drain() {
	guard, trace, thread := m.Guard, m.Trace, m.thread
	for i := 0; i < len(m.later); i++ {
		m.later[i]()
	}
	m.Guard, m.Trace, m.thread, m.later = guard, trace, thread, nil
}

// Quietly runs f, in which code that is skipped spares nothing.
func (m *Machine) Quietly(f func()) {
	quiet := m.exposure.quiet
	m.exposure.quiet = true
	f()
	m.exposure.quiet = quiet
}

// Float runs each of the given functions as unknown code would, without letting anything else escape.
func (m *Machine) Float(values ...Value) {
	for _, v := range values {
		m.Do(v, func(v Value) {
			switch v := Unbox(v).(type) {
			case *Closure, *Func:
				m.Escape(v)
			case *Slice:
				m.Items(v, func(item Value) { m.Float(item) })
			}
		})
	}
}
