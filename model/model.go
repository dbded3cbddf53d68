// Package model is what one package's evaluation found: commands, flags, tools and their uses.
// Adapters write it; rules, inspect and the manifest read nothing else.
package model

import (
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
)

// Model holds everything in the order it was evaluated. Code that runs twice is in it twice.
type Model struct {
	Program *ir.Program
	Logic   *logic.Table

	Commands    []*Command
	FlagSets    []*FlagSet
	FlagReads   []*FlagRead
	Tools       []*Tool
	Primitives  []*Primitive
	Servers     []*Server
	Operations  []*Operation
	Projections []*Projection
	// AnyTime is what code reads of flags whichever command runs.
	AnyTime *Intake
	// ReadsFlags is set when the program is seen to read the value of some flag.
	ReadsFlags bool
	// Bindings tie the keys of viper to flags, and KeyReads are keys that the program asks viper for.
	Bindings []Binding
	KeyReads []Name
	// ReadsAnyKey is set when it was seen to read keys that are not known.
	ReadsAnyKey bool
	// Stdio and StdoutWrites are listed only for a program that links an MCP library.
	Stdio        []Stdio
	StdoutWrites []StdoutWrite
	// Observations are what the libraries do with the types and schemas of tools.
	Observations []Observation

	// Origins says where the parts of schemas are written.
	Origins map[*jsonv.Node]ir.Loc
	// Gaps lists the code that was not analysed.
	Gaps []Gap

	checked     map[*jsonv.Node][]schema.Fault
	commandLine *CommandLine
}

// SchemaFaults returns the faults of a tool's schema.
func (m *Model) SchemaFaults(root *jsonv.Node) []schema.Fault {
	faults, ok := m.checked[root]
	if !ok {
		if m.checked == nil {
			m.checked = map[*jsonv.Node][]schema.Fault{}
		}
		faults = schema.Check(root)
		m.checked[root] = faults
	}
	return faults
}

// Place is where something is written, and the calls that gave it to a library.
type Place struct {
	At    ir.Loc
	Trace *ir.Trace
}

// Site is the innermost call.
func (p Place) Site() ir.Loc {
	if p.Trace == nil {
		return ir.Loc{}
	}
	return p.Trace.At
}

// Name is a string that names something.
type Name struct {
	Text     string
	Known    bool
	Literal  bool // At is a plain literal of exactly Text, which a fix may replace
	Computed bool // Text is put together, and At is only one of its parts
	// Prefix is how a name that is not known begins.
	Prefix string
	Place
}

// Is reports whether the name is known to be text.
func (n Name) Is(text string) bool { return n.Known && n.Text == text }

// Given reports whether the name is known and not empty.
func (n Name) Given() bool { return n.Known && n.Text != "" }

// After returns the name with a prefix before it.
func (n Name) After(prefix Name) Name {
	if !prefix.Is("") {
		n.Text, n.Known, n.Literal = prefix.Text+n.Text, prefix.Known && n.Known, false
	}
	return n
}

// Claim tells whether a command or tool is put to any use.
type Claim struct {
	// Claimed is set once it is registered or attached, or reaches code that might do so.
	Claimed bool
	// Mounted is set once it surely is.
	Mounted bool
	// Returned is set when it is made and returned by a function that nothing was seen to call.
	// If nothing does, it makes no difference what else that function does with it.
	Returned bool
	// Holders are the functions and variables through which other packages could get it.
	Holders []*ir.Decl
}

// Opening is a point from which a collection may hold more than the model lists.
type Opening struct {
	logic.Moment
	Place
	// Why is empty when nothing is amiss, as when a constructor returns its command to an unknown caller.
	Why string
	// Late is set when the command line has been parsed by then, so that users can type nothing more for it.
	Late bool
}

// Openings are all the reasons why a collection is open.
type Openings []Opening

// Add records an opening, unless an earlier one says as much, or two on other threads, which may precede any moment.
func (o *Openings) Add(opening Opening) {
	elsewhere := 0
	for _, earlier := range *o {
		if (earlier.Why != "" || opening.Why == "") && (!earlier.Late || opening.Late) {
			if elsewhere++; earlier.Thread == opening.Thread || elsewhere == 2 {
				return
			}
		}
	}
	*o = append(*o, opening)
}

// Before reports whether the collection may be open at a moment.
func (o Openings) Before(at logic.Moment) bool {
	for _, opening := range o {
		if opening.MayPrecede(at) {
			return true
		}
	}
	return false
}
