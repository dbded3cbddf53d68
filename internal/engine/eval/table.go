package eval

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
)

// A Table is a map of code that uses a library, in which a function looks a word up and then goes on with what it has found.
//
// To go on with a choice of all the rows would mix them up, and is not possible beyond limit.Alternatives.
// So the rest of that function can be run for each row apart.
type Table struct {
	Word *Unknown
	At   ir.Loc
	Rows []Row
}

// Row is an entry of a Table.
type Row struct {
	Key  *Const
	When logic.Guard
	// Aliases are the other words for which the function looks Key up.
	Aliases []string
	// Run runs the rest of the function for the row. It must be called within Isolated.
	Run func()
}

// lookUp evaluates the Lookup n.
func (m *Machine) lookUp(n *ir.Node) (Value, logic.Guard) {
	f, from, key, zero := m.frame, m.eval(n.Kids[0]), m.eval(n.Kids[1]), Zero(m.subst(n.T))
	if f.lookup == n {
		return f.row, logic.True
	}
	unsettled := len(m.unsettled)
	if t := m.tableOf(n, from, key); t == nil || !m.OnTable(t) {
		return m.Lookup(from, key, zero, m.here(n.Pos))
	}
	// The paths that find a row have been run to the function's end.
	m.settle(unsettled)
	m.Under(m.Logic.Atom(logic.Free), func() { m.giveBack(unknownResults(len(f.code.T.Results), Unknown{})) })
	return zero, logic.False
}

// tableOf returns what the Lookup n makes a Table, or nil.
func (m *Machine) tableOf(n *ir.Node, from, key Value) *Table {
	mp, isMap := from.(*Map)
	if !isMap || m.OnTable == nil || m.Parsed || m.frame.lookup != nil {
		return nil
	}
	t, keys := &Table{At: m.here(n.Pos)}, []Alt{{logic.True, key}}
	if choice, ok := key.(*Choice); ok {
		keys = choice.Alts
	}
	for _, alt := range keys {
		if u, ok := alt.Value.(*Unknown); ok && u.Watcher != nil {
			t.Word = u
		}
	}
	if t.Word == nil || !slices.ContainsFunc(mp.entries, func(e entry) bool { return m.leadsToLibrary(e.cell.value) }) {
		return nil
	}
	rest := m.restFrom(n)
	if rest == nil {
		return nil
	}
	f := m.frame
	m.Entries(mp, func(key *Const, v Value) {
		row := Row{Key: key, When: m.Guard, Run: func() { m.resume(f, rest, n, m.Narrow(v)) }}
		for _, alt := range keys {
			if text, ok := alt.Value.(*Const); ok && text.Text == key.Text {
				for _, e := range t.Word.equals {
					if m.Logic.Implies(m.Logic.And(m.Guard, e.when), alt.When) && m.Logic.Compatible(m.Guard, e.when) {
						row.Aliases = append(row.Aliases, e.key)
					}
				}
			}
		}
		t.Rows = append(t.Rows, row)
	})
	return t
}

// restFrom returns the statements of the current function from the one that begins by assigning n, or nil if there is none.
// It is nil too for a function that may hand the row to its caller.
func (m *Machine) restFrom(n *ir.Node) *ir.Node {
	code := m.frame.code
	if code.T == nil || slices.ContainsFunc(code.T.Results, func(t *ir.Type) bool { return !plain(t) && t.Name != "error" }) {
		return nil
	}
	for i, statement := range code.Body().Kids {
		for statement.Op == ir.Block && len(statement.Kids) > 0 && statement.Kids[0] != nil {
			statement = statement.Kids[0]
		}
		if statement.Op == ir.Assign && statement.Kids[statement.N] == n {
			return &ir.Node{Op: ir.Block, Kids: code.Body().Kids[i:]}
		}
	}
	return nil
}

// resume runs statements in a copy of the frame f, in which lookup finds row.
func (m *Machine) resume(f *frame, statements, lookup *ir.Node, row Value) {
	again := *f
	again.slots, again.jumps, again.returns, again.defers = slices.Clone(f.slots), nil, nil, nil
	again.entry, again.live, again.lookup, again.row = m.Guard, m.Guard, lookup, row
	m.frame = &again
	m.exec(statements)
	m.Guard = again.entry
	m.runDeferred(&again)
	m.frame = f
}
