package eval

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/internal/engine/logic"
)

// Init runs the initialisers of the package and of all that it imports.
//
// A package other than main cannot know what its importers, and their other imports, do to
// package-level variables, so those that can change are havocked and exported ones published.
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
	m.settle(0)
}

// Root runs a function that nothing was seen to call, and publishes its results. It leaves no variable changed.
//
// Its arguments are free only if nothing in its package refers to it. Otherwise there is a
// caller, which was not followed and may always pass the same ones.
func (m *Machine) Root(d *ir.Decl) {
	m.onNewThread(func() {
		m.Expose(Exposure{How: Published, Holder: d}, m.callBlindly(&Func{Sym: d.Sym}, Unknown{free: d.Has(ir.Unused|ir.Exported) && !d.Has(ir.Referred)}))
	})
	m.unsettled = nil
}

func (m *Machine) callBlindly(fn Value, arg Unknown) Value {
	sig, _ := m.Signature(fn)
	args := make([]Value, len(sig.Args)+1) // one more, in case there is a receiver
	for i := range args {
		args[i] = new(arg)
	}
	return m.Call(fn, len(sig.Results), args...)
}

// onNewThread runs f as code that may never run, and whose order among other code is not known.
func (m *Machine) onNewThread(f func()) {
	thread := m.thread
	m.threads++
	m.thread = m.threads
	m.Under(m.Logic.Atom(logic.Lost), func() { m.Isolated(f) })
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

// Isolated runs f, which may or may not run, with a budget of its own, and then all that f left for Later.
//
// Its changes to older variables are undone, so that the callbacks of one library call all start from
// the same state, in whatever order they come. When that call returns, what they changed becomes unknown.
func (m *Machine) Isolated(f func()) {
	guard, live, frameLive, trace, thread, later, finished := m.Guard, m.live, m.frame.live, m.Trace, m.thread, m.later, m.finished
	given, unsettled := m.Given, m.unsettled
	m.later, m.Given, m.unsettled = nil, guard, nil
	m.Logic.ForgetStandIns()
	changes := m.undoing(func() {
		m.asRoot(func() {
			f()
			m.finished, m.live = m.Guard, live
			m.Drain()
			m.settle(0)
		})
	})
	m.Guard, m.live, m.frame.live, m.Trace, m.thread, m.later, m.finished = guard, live, frameLive, trace, thread, later, finished
	unsettled = append(unsettled, changes...)
	m.Given, m.unsettled = given, unsettled
}

// settle makes unknown what the Isolated calls have changed since there were the given number of unsettled changes.
func (m *Machine) settle(from int) {
	for _, ch := range m.unsettled[from:] {
		if ch.opened != nil {
			m.open(ch.opened)
		} else {
			m.write(ch.cell, m.differing(ch.cell.value, ch.before, ch.after, func(now, _ Value) Value { return m.widen(now, nil) }))
		}
	}
	m.unsettled = m.unsettled[:from]
}

// Drain runs all that was left for Later.
func (m *Machine) Drain() {
	guard, trace, thread := m.Guard, m.Trace, m.thread
	for i := 0; i < len(m.later); i++ {
		m.later[i]()
	}
	m.Guard, m.Trace, m.thread, m.later = guard, trace, thread, nil
}

// Repeatedly runs f as code that one process may run many times, beside others of its kind, as it does a
// tool's handler. So state that the package ever assigns may have been set by then, although it looks unset.
func (m *Machine) Repeatedly(f func()) {
	since := m.repeatedSince
	m.repeatedSince = m.region.id
	f()
	m.repeatedSince = since
}

// Quietly runs f, in which code that cannot run counts as no use of what it mentions.
func (m *Machine) Quietly(f func()) {
	quiet := m.exposure.quiet
	m.exposure.quiet = true
	f()
	m.exposure.quiet = quiet
}

// Callback runs each of the given functions as unknown code would, without letting anything else escape.
func (m *Machine) Callback(values ...Value) {
	for _, v := range values {
		m.Do(v, func(v Value) {
			switch v := Unbox(v).(type) {
			case *Closure, *Func:
				m.Escape(v)
			case *Slice:
				m.Items(v, func(item Value) { m.Callback(item) })
			}
		})
	}
}

// A callbackKey tells apart callbacks by their code and what they hold.
type callbackKey struct {
	digest uint64
	parsed bool
}

// schedule arranges to run a function that unknown code may call, at a time and with arguments that are
// not known. It reports false if it does not, and so the caller must let what the function holds escape.
func (m *Machine) schedule(fn Value, code *ir.Node) bool {
	switch {
	case !code.Has(ir.Touches), slices.Contains(m.callbacks, code):
		return false
	case onlyInspects(m.declOf(fn)):
		return true
	}
	selfSufficient := code.Has(ir.Declares|ir.Ambient) && code.Has(ir.Own|ir.Public) && (code.Has(ir.Uses) || m.Program.Main && !m.Parsed)
	if !selfSufficient && m.Program.Main {
		m.findStandalone(m.declOf(fn))
	}
	switch fn := fn.(type) {
	case *Func:
		if !selfSufficient && !holdsTagged(fn.Recv) {
			return false // it could only read from values that are not known
		}
		key := callbackKey{m.digest(fn, nil), m.Parsed}
		if m.scheduled[key] {
			return true
		}
		m.scheduled[key] = true
	case *Closure:
		if !selfSufficient && !slices.ContainsFunc(fn.captured, func(cell *Cell) bool { return holdsTagged(cell.value) }) {
			return false
		}
	}
	chain, late := append(slices.Clip(m.callbacks), code), m.Parsed
	m.postpone(func() {
		if f, declared := fn.(*Func); declared && code.Has(ir.Declares) && m.declOf(f).Has(ir.Standalone) && m.reached[m.declOf(f)] {
			return // it does the same for every caller, and one has come meanwhile
		}
		outer, parsed := m.callbacks, m.Parsed
		m.callbacks, m.Parsed = chain, parsed || late
		m.onNewThread(func() { m.runCallback(fn, code) })
		m.callbacks, m.Parsed = outer, parsed
	})
	return true
}

// runCallback runs a function for the unknown code that holds it. A costly closure that has declared nothing
// is not run again while it holds the same, as it would be in each root that leads to it.
func (m *Machine) runCallback(fn Value, code *ir.Node) {
	closure, _ := fn.(*Closure)
	var key callbackKey
	if closure != nil {
		if key = (callbackKey{m.digest(fn, nil), m.Parsed}); m.barren[key] {
			for _, cell := range closure.captured {
				m.Expose(Exposure{How: Lent, Cutoff: m.cutoffHere(limit.RepeatSteps)}, cell.value)
			}
			return
		}
	}
	began, declarations := m.used(), m.declarations
	m.Repeatedly(func() { m.Escape(m.callBlindly(fn, Unknown{})) })
	if code.Has(ir.Declares) {
		m.useStores()
	}
	if closure != nil && m.declarations == declarations && m.used()-began >= limit.HelperSteps.Value {
		m.barren[key] = true
	}
}

// useStores tells that what a callback has stored in older variables is put to use. The code that reads them
// was evaluated first, and the stores are about to be undone.
func (m *Machine) useStores() {
	for _, ch := range m.region.trail {
		if ch.cell != nil && m.leadsToLibrary(ch.cell.value) {
			m.Expose(Exposure{How: Used}, ch.cell.value)
		}
	}
}
