package eval

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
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

// budget runs f as a root, with steps of its own. They are not charged to the code around it,
// so that one command that runs out leaves the others theirs.
func (m *Machine) budget(f func()) {
	left := m.limit - m.used()
	m.limit = min(m.used()+rootSteps, packageSteps)
	m.unrationed(f)
	m.limit = min(m.used()+left, packageSteps)
}

func (m *Machine) unrationed(f func()) {
	defer m.ration(true)()
	f()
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

// watchIdling returns the test of whether a loop over some rows has worked too long since an adapter
// last recorded anything, or it last kept a command or a tool, as a filter does.
func (m *Machine) watchIdling(rows int) func() bool {
	seq, collected, since := m.seq, m.collected, m.used()
	return func() bool {
		if m.seq != seq || m.collected != collected {
			seq, collected, since = m.seq, m.collected, m.used()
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

// abandon gives up on a call of code that may do anything to the variables that it reaches.
func (m *Machine) abandon(d *ir.Decl, code *ir.Node) {
	switch f := m.frame; {
	case !code.Has(ir.Touches):
		return
	case !m.overdrawn() && f.depth < maxDepth:
		if !m.barren(code) {
			return
		}
	case f.code != nil && f.code.Has(ir.Touches):
		m.cutShort(f.decl, f.code)
	default:
		m.cutShort(d, code) // an adapter has called it
	}
	if key := "abandoned " + d.Sym; m.floated[key] != m.region.id+1 {
		m.floated[key] = m.region.id + 1
		for _, sym := range m.variablesOf(d) {
			if g := m.globals[sym]; g != nil {
				m.Escape(&Ptr{Cell: g.cell})
			}
		}
	}
}

func (m *Machine) variablesOf(d *ir.Decl) []string {
	syms, ok := m.variables[d]
	if !ok {
		for _, needed := range m.Program.Reach([]*ir.Decl{d}) {
			if needed.Kind == ir.VarDecl {
				syms = append(syms, needed.Sym)
			}
		}
		m.variables[d] = syms
	}
	return syms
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
