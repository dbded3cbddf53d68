// Package eval is a bounded abstract interpreter for lowered Go code.
//
// There is one heap and paths never fork. Both arms of an undecided branch run, each under a
// guard, and a store under a guard leaves a Choice between the old and the new value. Calls into
// libraries go to adapters. Whatever reaches code that is not followed escapes: it is havocked,
// and adapters are told, so that they claim nothing of it that they cannot know.
//
// The evaluator knows no library. docs/architecture.md states the invariants that it keeps.
package eval

import (
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/limit"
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
	// Modelled reports whether the struct types of a package belong to an adapter.
	Modelled func(path string) bool
	// External returns the model of a function that has neither a Library nor code, or nil.
	External func(path, name string) Intrinsic
	// OnCutoff is told when a limit has hidden something that bears on the surface.
	OnCutoff func(*limit.Cutoff)
	// OnGroup, if set, sees the values that code which touches a library puts together: its results and its structs.
	OnGroup func(in *ir.Decl, group Value)
	// OnUnsure is told of code that touches a library and may do more than was seen, without anything escaping.
	OnUnsure func()
	// OnSkip, if set, is told of code that touches a library and cannot run here.
	OnSkip func(*ir.Node)
	// OnCall, if set, sees each call by the program of a function that has no code, once it has returned.
	OnCall func(sym string, args []Value, result Value)
	// OnTable, if set, reports whether it has run the rows of a table.
	OnTable func(*Table) bool
	// Parsed is set while code runs that comes after the parsing of the command line.
	Parsed bool

	frame        *frame
	live         logic.Guard // the paths that have not ended the process
	declaring    bool        // the innermost code that uses a library may declare something
	serving      bool        // one of the calls under way mentions a library of tools
	closely      bool        // see Closely
	initialising bool        // a package's initialisation is running
	inspecting   bool        // or only shows what is declared

	region        *region
	regions       int32
	unsettled     []change // see Isolated
	repeatedSince int32    // the region in which Repeatedly began, or 0
	exposure      exposureState
	shared        []Value     // see Share
	closures      *[]*Closure // see Wholly

	later      []func()
	finished   logic.Guard // the paths on which the code that left them came to its end
	callbacks  []*ir.Node  // the chain of callbacks, each of which has scheduled the next
	identities identities
	scheduled  map[callbackKey]bool
	barren     map[callbackKey]bool // see runCallback
	// escapedReceivers holds the variables whose methods have been scheduled.
	escapedReceivers map[escapedReceiver]bool

	declared   []*global          // in the order of first use
	pending    map[string]ir.Init // by package, the initialisers that have not run
	publicity  publicity
	targets    map[string]*target
	globals    map[string]*global
	reached    map[*ir.Decl]bool
	searched   map[*ir.Decl]bool // see findStandalone
	variables  map[*ir.Decl]*variables
	methodSets map[string]ir.Flags // by the name of their type
	// declaringSets holds what declaringMethods has found, likewise.
	declaringSets map[string][]namedMethod
	failure       *Unknown
	// unseenWrites holds the variables that code which was cut off may have changed before their first use.
	unseenWrites map[string]*limit.Cutoff
	lateRepeats  map[*ir.Node]repeats

	steps        int
	nested       int // the steps of the roots that have ended
	root         rootState
	helper       allowance
	collected    int // how often a library's value has been appended to a slice
	declarations int
	seq          int32
	thread       int32
	threads      int32
}

// New returns a machine for a program. The caller adds its libraries.
func New(program *ir.Program) *Machine {
	m := &Machine{
		Program: program, Logic: logic.New(), Guard: logic.True, Given: logic.True, live: logic.True,
		Libraries: map[string]Library{"": builtins{}},
		Modelled:  func(string) bool { return false }, External: func(string, string) Intrinsic { return nil }, OnCutoff: func(*limit.Cutoff) {}, OnUnsure: func() {},
		region: new(region), frame: new(frame), failure: &Unknown{NonZero: true}, root: rootState{end: limit.RootSteps.Value}, helper: unlimited,
		targets: map[string]*target{}, globals: map[string]*global{}, reached: map[*ir.Decl]bool{}, searched: map[*ir.Decl]bool{},
		scheduled: map[callbackKey]bool{}, barren: map[callbackKey]bool{}, methodSets: map[string]ir.Flags{}, variables: map[*ir.Decl]*variables{},
		unseenWrites: map[string]*limit.Cutoff{}, lateRepeats: map[*ir.Node]repeats{},
		declaringSets: map[string][]namedMethod{}, escapedReceivers: map[escapedReceiver]bool{},
	}
	m.Logic.Here = m.where
	m.exposure.renew()
	return m
}

// Now returns the current moment. Each call gives a later one.
func (m *Machine) Now() logic.Moment {
	m.seq++
	return logic.Moment{When: m.Guard, Seq: m.seq, Thread: m.thread}
}

// Seq and Thread are those of the current moment. Unlike Now, they do not count as something that an adapter records.
func (m *Machine) Seq() int32 { return m.seq }

// Thread is described at Seq.
func (m *Machine) Thread() int32 { return m.thread }

// Reached reports whether a function that touches a library has run.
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
		g = m.Logic.Simplify(g, before)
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
	g = m.Logic.Check(g, m.Guard)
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
