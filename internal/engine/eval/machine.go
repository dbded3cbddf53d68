// Package eval is a bounded abstract interpreter for lowered Go code.
//
// There is one heap and paths never fork. Both arms of an undecided branch run, each under a
// guard, and a store under a guard leaves a Choice between the old and the new value. Calls into
// libraries go to adapters. Whatever reaches code that is not followed escapes: it is loosened,
// and adapters are told, so that they claim nothing of it that they cannot know.
package eval

import (
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
)

// Library stands in for the code of one package.
type Library interface {
	// Func returns the model of "Name" or "Type.Name", or nil when the function is unknown code.
	Func(name string) Intrinsic
}

// Variables is a Library with package-level variables.
type Variables interface {
	// Var returns the variable's value, or nil when it is unknown.
	Var(name string) Value
}

// Tagger is a Library that follows the values of some of its struct types.
type Tagger interface {
	// Tag returns the identity of the new value s, or nil.
	Tag(s *Struct) Tag
}

// Tag is the identity of a library's struct value.
type Tag interface {
	// Expose tells that other code can reach s, through ref if that is not nil.
	Expose(s *Struct, ref *Ptr, how Exposure)
	// Read tells that the program reads a field.
	Read(field string)
}

// Machine evaluates the code of one package. It is not safe for concurrent use.
type Machine struct {
	Program *ir.Program
	Logic   *logic.Table
	// Guard is the condition under which the current code runs.
	Guard logic.Guard
	// Given is the guard under which the current root or callback began.
	Given logic.Guard
	Trace *ir.Trace
	// Libraries holds the adapters by import path; that of the builtins is "".
	Libraries map[string]Library
	// Passthrough gives, for a function or a function type, the index of the argument that it returns.
	Passthrough map[string]int
	// Returned, if set, sees the results of each function that touches a library.
	Returned func(from *ir.Decl, results Value)
	// Evaluated, if set, tells the signatures of functions that an adapter evaluates by itself, so
	// that one from another package need not be when it escapes.
	Evaluated func(sig *ir.Type) bool
	// Parsed is set while code runs that comes after the parsing of the command line.
	Parsed bool
	// Brief is set while the code that runs is of interest only for what it reads by name.
	Brief bool
	// Searching is set while an adapter's value is at large that any function may be handed inside one of the program's own.
	Searching bool
	// Exhausted lists the places where a budget ran out.
	Exhausted []ir.Loc

	frame     *frame
	live      logic.Guard // the paths that have not ended the process
	region    *region
	regions   int32
	later     []func()
	finished  logic.Guard // the paths on which the code that left them came to its end
	looking   bool        // the code that is running cannot change what is declared
	floating  int
	declared  []*global          // in the order of first use
	pending   map[string]ir.Init // by package, the initialisers that have not run
	publicity publicity
	targets   map[string]*target
	globals   map[string]*global
	reached   map[*ir.Decl]bool
	dull      map[*ir.Node]int
	blind     map[*ir.Node]int      // see repeatsHandler
	fruitless map[*ir.Node]int      // see harvest
	variables map[*ir.Decl][]string // those that each abandoned function can reach
	floated   map[string]int32
	failure   *Unknown
	exposure  exposureState

	steps, limit int
	helper       allowance
	declarations int
	collected    int // values of libraries that have been appended to slices
	seq          int32
	thread       int32
	threads      int32
}

// New returns a machine for a program. The caller adds its libraries.
func New(program *ir.Program) *Machine {
	m := &Machine{
		Program: program, Logic: logic.New(), Guard: logic.True, Given: logic.True, live: logic.True, limit: rootSteps,
		Libraries: map[string]Library{"": builtins{}},
		region:    new(region), frame: new(frame), failure: &Unknown{NonZero: true},
		targets: map[string]*target{}, globals: map[string]*global{}, reached: map[*ir.Decl]bool{}, floated: map[string]int32{},
		dull: map[*ir.Node]int{}, blind: map[*ir.Node]int{}, fruitless: map[*ir.Node]int{}, variables: map[*ir.Decl][]string{},
	}
	m.exposure.renew()
	return m
}

// Now returns the current moment. Each call gives a later one.
func (m *Machine) Now() logic.Moment {
	m.seq++
	return logic.Moment{When: m.Guard, Seq: m.seq, Thread: m.thread}
}

// Reached reports whether a function has run.
func (m *Machine) Reached(d *ir.Decl) bool { return m.reached[d] }

// Failure returns an error that is not nil.
func (m *Machine) Failure() Value { return m.failure }

// Decide reports whether g holds on all of the current paths, or on none.
func (m *Machine) Decide(g logic.Guard) (holds, decided bool) {
	if !m.Logic.Compatible(m.Guard, g) {
		return false, true
	}
	holds = m.Logic.Implies(m.Guard, g)
	return holds, holds
}

// Under runs f on the current paths where g holds.
func (m *Machine) Under(g logic.Guard, f func()) {
	before := m.Guard
	if g != logic.True {
		g = m.Logic.Simplify(g, before, logic.Lost)
		m.Guard = m.Logic.And(before, g)
	}
	entered := m.Guard
	if entered != logic.False {
		f()
	}
	if m.Guard == entered {
		m.Guard = before
	} else {
		m.Guard = m.Logic.Merge(m.Guard, m.Logic.And(before, g.Not()), before)
	}
}

// Exit ends the process on the current paths where g holds.
func (m *Machine) Exit(g logic.Guard) {
	m.Logic.Excuse(g)
	ended := m.Logic.And(m.Guard, g)
	m.live = m.Logic.And(m.live, ended.Not())
	m.frame.live = m.Logic.And(m.frame.live, ended.Not())
	m.Guard = m.Logic.And(m.Guard, g.Not())
}

func (m *Machine) here(pos ir.Pos) ir.Loc { return ir.Loc{Decl: m.frame.decl, Pos: pos} }

func (m *Machine) subst(t *ir.Type) *ir.Type {
	if len(m.frame.types) == 0 {
		return t
	}
	return t.Subst(m.frame.types)
}
