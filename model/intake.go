package model

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
)

// FlagValue is the value of a flag, which its copies in other sets share. A flag has one only if
// the evaluation sees every way to read it.
type FlagValue struct {
	// Variable is set when the flag sets a variable of the program's.
	Variable bool
	// Overwritten is the last definition that writes its own default to that variable before parsing, or nil.
	Overwritten *Entry
	// Sharing holds all the flags that set that variable, and so have one value. It may be nil.
	Sharing *[]Entry
	// Requirements are the calls that mark the flag as required.
	Requirements []Requirement
}

// Requirement is a call that marks a flag as required.
type Requirement struct {
	Place
	When Guard
}

// Intake is what some code may take from flags. It errs towards more.
type Intake struct {
	// All is set when it may read any flag that it can reach.
	All bool
	// Counts is set when it asks how many flags were given. That reads the switches, which may be there for nothing else.
	Counts bool
	// Idle is set for a command that has no code, or only shows a notice.
	Idle bool
	// Sealed is set when commands below that are not known can read no more than it does.
	Sealed bool
	// Skipped is code that cannot run, and may in another build.
	Skipped []*ir.Node
	// Names and Values hold the flags that it reads by name, and through a lookup.
	Names  map[string]bool
	Values map[*FlagValue]bool
	// Keys holds the flags that it binds to viper, with their keys. It counts as reading them.
	Keys map[*FlagValue][]Name
	// Probes holds the names of the flags of which it asks whether they were given.
	Probes map[string]bool
	// Variables says what it does with the variables of the flags that it can reach.
	Variables map[*FlagValue]VariableUse
}

// VariableUse is what code does with the variable of a flag. The zero value claims nothing.
type VariableUse struct {
	// Ignored is set when the code surely does not read it, and Kept when it surely does not assign to it.
	Ignored, Kept bool
}

// NewIntake returns the intake of code that reads nothing.
func NewIntake() *Intake {
	return &Intake{
		Names: map[string]bool{}, Values: map[*FlagValue]bool{}, Keys: map[*FlagValue][]Name{}, Probes: map[string]bool{}, Variables: map[*FlagValue]VariableUse{},
	}
}

// Asks reports whether the code may ask the library for the flag, or for another that has its variable.
func (in *Intake) Asks(entry Entry) bool {
	return in.asks(entry) || entry.Value.Sharing != nil && slices.ContainsFunc(*entry.Value.Sharing, in.asks)
}

func (in *Intake) asks(entry Entry) bool {
	if in.All || in.Counts && entry.Type == "bool" || in.Values[entry.Value] || in.Keys[entry.Value] != nil || in.Names[entry.Key] || in.Names[entry.Name.Text] {
		return true
	}
	for _, name := range entry.Aliases {
		if in.Names[name.Text] {
			return true
		}
	}
	return entry.Short.Given() && in.Names[entry.Short.Text]
}

// Reads reports whether the code, which may be nil if it is not known, may read the flag in any way.
func (in *Intake) Reads(entry Entry) bool {
	return in == nil || entry.Value == nil || in.Asks(entry) || entry.Value.Variable && !in.Variables[entry.Value].Ignored
}

// HiddenHook is a persistent hook of an ancestor that a command's own takes the place of.
type HiddenHook struct {
	Of *Command
	// Field names the command's own hook, and Place is where that is set.
	Field string
	Place
	// Intake is what the ancestor's hook would have read.
	Intake *Intake
}

// Binding ties a key of viper to a flag before the command line is parsed.
type Binding struct {
	// Store tells the instances of viper apart. It is 0 for the process-wide one.
	Store int
	Key   Name
	Value *FlagValue
	logic.Moment
}

// Overrun is an index into the arguments of a command that is out of range for some that it accepts.
type Overrun struct {
	Place
	// Needs is how many arguments it takes, and Given a smaller number that reaches it.
	Needs, Given int
}
