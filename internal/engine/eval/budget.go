package eval

import (
	"math"
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/limit"
)

// rootState belongs to the root or callback that is running, and is gone when that ends.
type rootState struct {
	began, end int           // steps
	cutoff     *limit.Cutoff // set once the steps have run out
	repeats    map[*ir.Node]repeats
	list       *List // the user's arguments, if it has been given them
}

// allowance is the step and the atom at which the helper that is running must wind up.
type allowance struct{ steps, atoms int }

var unlimited = allowance{math.MaxInt / 2, math.MaxInt / 2}

// declarationSteps is what a declaration is charged for the memory that the model keeps for it.
const declarationSteps = 40

func (m *Machine) used() int { return m.steps + m.Logic.Work() }

// Spend charges the current root for work that an adapter has done.
func (m *Machine) Spend(steps int) { m.steps += steps }

// HasSteps reports whether the package has steps left for work that an adapter can leave undone. If not, it records the gap.
func (m *Machine) HasSteps() bool {
	spent := m.used() > limit.PackageSteps.Value
	if spent {
		m.OnCutoff(&limit.Cutoff{Limit: limit.PackageSteps, At: m.Program.Clause})
	}
	return !spent
}

// Declared tells that the code that is running has added to the program's surface.
func (m *Machine) Declared() {
	m.declarations++
	m.steps += declarationSteps
}

// asRoot runs f with a budget of its own. It is not charged to the code around it,
// so that one command that runs out leaves the others theirs.
func (m *Machine) asRoot(f func()) {
	outer, helper, declaring, inspecting, initialising, began := m.root, m.helper, m.declaring, m.inspecting, m.initialising, m.used()
	m.root = rootState{began: began, end: min(began+limit.RootSteps.Value, limit.PackageSteps.Value)}
	m.helper, m.declaring, m.inspecting, m.initialising = unlimited, false, false, false
	atoms, nested := m.Logic.Atoms(), m.nested
	f()
	spent := m.used() - began
	outer.began, outer.end = outer.began+spent, min(outer.end+spent, limit.PackageSteps.Value)
	m.nested = nested + spent
	m.root, m.declaring, m.inspecting, m.initialising = outer, declaring, inspecting, initialising
	m.helper = allowance{helper.steps + spent, helper.atoms + m.Logic.Atoms() - atoms}
}

// exhausted returns the cutoff of the current root, or nil while it has steps left.
func (m *Machine) exhausted() *limit.Cutoff {
	if m.root.cutoff == nil && m.used() > m.root.end {
		// The innermost function that has taken most of the steps is the same whoever calls it.
		half := (m.used() - m.root.began) / 2
		m.root.cutoff = &limit.Cutoff{Limit: limit.RootSteps, At: m.blame(func(f *frame) bool { return m.used()-m.nested-f.began > half })}
		if m.root.end == limit.PackageSteps.Value {
			m.root.cutoff = &limit.Cutoff{Limit: limit.PackageSteps, At: m.Program.Clause}
		}
		if m.touching() {
			m.abandon(m.root.cutoff)
		}
	}
	return m.root.cutoff
}

// touching reports whether one of the calls under way touches a library.
func (m *Machine) touching() bool {
	f := m.frame
	for f.code != nil && !f.code.Has(ir.Touches) {
		f = f.caller
	}
	return f.code != nil
}

// abandon records that a cutoff keeps code that touches a library from being followed. If that is before the command
// line is parsed, the code may remove or rename what is declared, so nothing that this root declares surely collides.
func (m *Machine) abandon(cutoff *limit.Cutoff) {
	if m.OnCutoff(cutoff); cutoff.Limit.Budget() && !m.Parsed {
		m.Logic.Doubt(m.Given)
	}
}

// blame returns the innermost of the user's functions under way that matches, or else the outermost.
func (m *Machine) blame(matches func(*frame) bool) ir.Loc {
	at := m.Program.Clause
	for f := m.frame; f.code != nil; f = f.caller {
		if here := (ir.Loc{Decl: f.decl, Pos: f.code.Pos}); here.Valid() && !f.decl.Pkg.ThirdParty {
			if at = here; matches(f) {
				break
			}
		}
	}
	return at
}

// helperSpent returns the cutoff of the helper that is running, or nil if none is or it may go on.
func (m *Machine) helperSpent() *limit.Cutoff {
	switch {
	case m.used() > m.helper.steps:
		return m.cutoffHere(limit.HelperSteps)
	case m.Logic.Atoms() > m.helper.atoms:
		return m.cutoffHere(limit.HelperBranches)
	}
	return nil
}

// spent returns the cutoff that keeps a loop from taking another turn, or nil.
func (m *Machine) spent() *limit.Cutoff {
	if cutoff := m.exhausted(); cutoff != nil {
		return cutoff
	}
	return m.helperSpent()
}

// An idleWatch gives a loop the steps of a helper, for as long as no adapter records anything in it and it
// collects no value of a library's. Such a loop does the program's own work, as one that writes a manual does.
type idleWatch struct {
	*Machine
	rows, since int
	seq         int32
	collected   int
}

func (m *Machine) watchIdling(rows int) idleWatch {
	return idleWatch{m, rows, m.used(), m.seq, m.collected}
}

// stop returns the cutoff that keeps the loop from taking the next row of a table, or nil. It then exposes the table.
func (w *idleWatch) stop(table, row Value) *limit.Cutoff {
	m := w.Machine
	m.credit(row)
	if cutoff := m.spent(); cutoff != nil {
		m.giveUp(cutoff, table)
		return cutoff
	}
	if m.seq != w.seq || m.collected != w.collected {
		*w = m.watchIdling(w.rows)
	}
	if steps := limit.HelperSteps.Value; m.used()-w.since <= steps+w.rows*(steps/rowsPerHelper) {
		return nil
	}
	cutoff := m.cutoffHere(limit.HelperSteps)
	if !m.Parsed && m.mayDeclare(table) {
		m.abandon(cutoff)
	}
	m.expose(Exposure{How: Lent, Cutoff: cutoff}, table)
	return cutoff
}

// mayDeclare reports whether a row of a table holds a function that may declare something.
func (m *Machine) mayDeclare(table Value) bool {
	declares := func(cell *Cell) bool {
		return holds(cell.value, limit.Wrapping.Value, func(v Value) bool {
			if c, ok := v.(*Closure); ok {
				return c.code.Has(ir.Declares)
			}
			d := m.declOf(v)
			return d != nil && d.Has(ir.Declares)
		})
	}
	switch table := table.(type) {
	case *Slice:
		return slices.ContainsFunc(table.items, func(it item) bool { return declares(it.cell) })
	case *Map:
		for _, e := range table.entries {
			if declares(e.cell) {
				return true
			}
		}
	}
	return false
}

func (m *Machine) cutoffHere(l *limit.Limit) *limit.Cutoff {
	return &limit.Cutoff{Limit: l, At: m.where()}
}

// where returns the function that is running.
func (m *Machine) where() ir.Loc {
	if m.frame.code == nil {
		return ir.Loc{}
	}
	return m.here(m.frame.code.Pos)
}

// CutOff gives up on values because of a limit, and returns what takes their place.
func (m *Machine) CutOff(l *limit.Limit, values ...Value) *Unknown {
	return m.giveUp(m.cutoffHere(l), values...)
}

func (m *Machine) giveUp(cutoff *limit.Cutoff, values ...Value) *Unknown {
	m.expose(Exposure{How: Escaped, Cutoff: cutoff}, values...)
	return &Unknown{cutoff: cutoff}
}

// Need tells that an adapter cannot do without v. If a limit has made it unknown, that is recorded.
func (m *Machine) Need(v Value) {
	if u, ok := Unbox(v).(*Unknown); ok && u.cutoff != nil {
		m.OnCutoff(u.cutoff)
	}
}

// constructorHelpers is how many helpers' allowance a call gets that may fill a table, or build a dependency's options.
const constructorHelpers = 16

// allow sets the allowance for a call, and returns what endAllowance needs. A helper shares that of
// the helper that calls it. Relevant code has none, and is not charged to the helper that calls it.
func (m *Machine) allow(c callee, relevant bool) (outer, start allowance) {
	outer, start = m.helper, allowance{m.used(), m.Logic.Atoms()}
	helpers := 1
	if c.decl.Has(ir.Registers) || !m.Parsed && c.code.Has(ir.Declares) {
		helpers = constructorHelpers
	}
	if relevant {
		m.helper = unlimited
	} else if !outer.limited() {
		m.helper = allowance{start.steps + helpers*limit.HelperSteps.Value, start.atoms + helpers*limit.HelperBranches.Value}
	}
	return outer, start
}

func (m *Machine) endAllowance(relevant bool, outer, start allowance) {
	switch {
	case !outer.limited():
		m.helper = unlimited
	case relevant:
		m.helper = allowance{outer.steps + m.used() - start.steps, outer.atoms + m.Logic.Atoms() - start.atoms}
	}
}

func (a allowance) limited() bool { return a.steps < unlimited.steps }

// rowsPerHelper is how many rows of a table earn as many steps as a helper starts with.
const rowsPerHelper = 40

// credit extends a helper's allowance for one row of a table, so that the size of a table makes no difference.
// Code that only shows what is declared gets none.
func (m *Machine) credit(row Value) {
	if m.inspecting {
		return
	}
	if structured(row) {
		m.helper.steps += limit.HelperSteps.Value / rowsPerHelper
		m.helper.atoms += limit.HelperBranches.Value / 2
	} else if _, known := Unbox(row).(*Const); known {
		m.helper.steps += limit.HelperSteps.Value / rowsPerHelper / 5
		m.helper.atoms++
	}
}
