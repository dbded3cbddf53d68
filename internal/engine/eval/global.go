package eval

import (
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
)

// global is a package-level variable.
type global struct {
	cell   *Cell
	decl   *ir.Decl
	public bool
}

// publicity says whose variables other packages may have changed by now.
type publicity uint8

const (
	publicNone publicity = iota
	publicImports
	publicAll
)

// Variable returns the value of a package-level variable.
func (m *Machine) Variable(sym string) Value { return m.Narrow(m.global(sym).value) }

// global returns a package-level variable, initialising it on first use.
func (m *Machine) global(sym string) *Cell {
	if m.globals[sym] == nil {
		m.prepare(m.Program.Decl(sym))
	}
	g := m.globals[sym]
	if g == nil {
		g = &global{cell: &Cell{value: Lost(), born: logic.True}, decl: m.Program.Decl(sym)}
		m.globals[sym] = g
		if g.decl == nil {
			m.initialiseForeign(sym, g.cell)
			return g.cell
		}
		m.declared = append(m.declared, g)
		m.initialise(g)
		if m.publish(g); m.unseenWrites[sym] != nil {
			m.Expose(Exposure{How: Escaped, Cutoff: m.unseenWrites[sym]}, &Ptr{Cell: g.cell})
		}
	}
	if g.decl != nil && g.decl.Has(ir.Volatile) && g.cell.stamp != m.exposure.stamps[Modified] {
		m.Expose(Exposure{How: Modified}, &Ptr{Cell: g.cell})
	}
	return g.cell
}

func (m *Machine) initialiseForeign(sym string, cell *Cell) {
	path, name := ir.SplitSymbol(sym)
	if lib, ok := m.Libraries[path].(Variables); ok {
		if v := lib.Var(name); v != nil {
			cell.value = v
			return
		}
	}
	cell.value, cell.foreign = Lost(), true
}

// prepare runs the initialisers that a variable, which may be nil, has been waiting for.
func (m *Machine) prepare(variable *ir.Decl) {
	if variable == nil || !variable.Has(ir.Prepared) {
		return
	}
	step, ok := m.pending[variable.Pkg.Path]
	if !ok {
		return
	}
	delete(m.pending, variable.Pkg.Path)
	trace, thread, level := m.Trace, m.thread, m.publicity
	m.threads++
	m.Trace, m.thread, m.publicity = &ir.Trace{At: step.Via}, m.threads, publicNone
	m.earlier(step.Decl)
	m.Trace, m.thread = trace, thread
	m.publishGlobals(level)
}

// earlier runs code that came before whatever is running now, and whatever that has assumed.
func (m *Machine) earlier(d *ir.Decl) (result Value) {
	guard, given, live, frameLive, current, parsed, since := m.Guard, m.Given, m.live, m.frame.live, m.region, m.Parsed, m.repeatedSince
	m.Guard, m.Given, m.live, m.region, m.Parsed, m.repeatedSince = logic.True, logic.True, logic.True, new(region), false, 0
	result = m.runInitialiser(d)
	m.Guard, m.Given, m.live, m.frame.live, m.region, m.Parsed, m.repeatedSince = guard, given, live, frameLive, current, parsed, since
	return result
}

func (m *Machine) initialise(g *global) {
	g.cell.value = m.earlier(g.decl)
	if text, ok := g.cell.value.(*Const); ok && !text.Number && !g.decl.Has(ir.Constant) {
		g.cell.value = m.havoc(text, false, nil) // the linker may set it
	}
}

func (m *Machine) publishGlobals(level publicity) {
	if !m.Program.Main {
		m.publicity = level
		for i := 0; i < len(m.declared); i++ {
			m.publish(m.declared[i])
		}
	}
}

func (m *Machine) publish(g *global) {
	if g.public || m.publicity == publicNone || m.publicity == publicImports && g.decl.Pkg == m.Program.Pkg {
		return
	}
	g.public = true
	current := m.region
	m.region = new(region)
	if g.decl.Has(ir.Exported) {
		m.Expose(Exposure{How: Published, Holder: g.decl, variable: true, table: !g.decl.Has(ir.Volatile)}, &Ptr{Cell: g.cell})
	} else if g.decl.Has(ir.Mutable) {
		m.Expose(Exposure{How: Modified, variable: g.decl.Pkg != m.Program.Pkg}, &Ptr{Cell: g.cell})
	}
	m.region = current
}
