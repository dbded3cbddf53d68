package model

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/internal/opspec/opschema"
)

// Operation is an operation of package op. Its Tool is in Model.Tools too, unless the program serves it as a tool
// of another library, which is then there in its place.
type Operation struct {
	Tool *Tool
	// Claim says whether it is served, projected or called.
	Claim
	Errors []DomainError
	// MoreErrors is set when some of them are not known.
	MoreErrors bool
	// Public is set once main serves or mounts it, or hands it to code that may.
	Public bool
	// Served lists the calls of opmcp.Add that are given it.
	Served []Place
	// Surfaces lists those on which the program calls it with Op.CallJSON, such as "cli".
	Surfaces []string
	// Defects are what is wrong with its types. Where the library refuses a type, that schema is unknown.
	Defects []Defect
}

// Defect is something that package op finds wrong with a type, a tag or a default.
type Defect struct {
	Kind    opschema.DefectKind
	Message string
	Place
}

// DomainError is an op.Error.
type DomainError struct {
	Code, Message string
	Exit          int
}

// ProjectionSuffix ends the name of a file that projects the operations of its sibling.
const ProjectionSuffix = ".cli.go"

// Projection is one result of op.CLI, or else what a call of opcobra.Mount was given in place of one.
type Projection struct {
	Operation *Operation // nil when it is nil, or not known
	Place                // of its op.Command
	Claim
	// Name is the projection's path, as messages spell it. Its place is the projection's.
	Name Name
	// Examples are the command lines in its help, each at its own place. MoreExamples is set when some are not known.
	Examples     []Name
	MoreExamples bool

	// Nil is set when Mount is proven to be given nil, and NilOperation when op.CLI is.
	Nil, NilOperation bool
	// Dynamic lists the parts that are known only at run time. A projection that has any cannot be bound.
	Dynamic []DynamicPart
	// Refusals are what Mount panics with, at each place where the projection is mounted.
	// For one that is never mounted, they are those that it would meet anywhere.
	Refusals []Refusal
}

// DynamicPart is a part of a projection, or of its operation, whose value the source does not decide.
type DynamicPart struct {
	// What names the part, as the subject of a sentence.
	What string
	Place
}

// Refusal is a refusal of opcobra.Mount, with the places that it speaks of.
type Refusal struct {
	binding.Refusal
	// Written is the part of the projection that is refused, and Rival what it collides with, if anything.
	Written, Rival Place
	// Key is the field that declares the key in question, if there is one.
	Key ir.Loc
}

// Mount is a projection at one place in a command tree.
type Mount struct {
	Projection         *Projection
	Command            *Command
	Table              *binding.Command
	MapInput, ExitCode bool
	// Refused is set when opcobra.Mount panics.
	Refused bool
	// Flags has the flags that stand for Table's options, their --NAME-file flags, and the automatic flags, whose option is nil.
	Flags map[*Flag]*binding.Option
	Place // of the call
	logic.Moment
}

// SameTree reports whether a and b provably have one root, on the paths where when holds.
func (m *Model) SameTree(a, b *Command, when logic.Guard) bool {
	rootOf := func(c *Command, when logic.Guard) (*Command, logic.Guard) {
		for _, link := range c.Ancestry() {
			c, when = link.Parent, m.Logic.And(when, link.When)
		}
		return c, when
	}
	first, linked := rootOf(a, a.When)
	second, when := rootOf(b, when)
	return first == second && m.Logic.Together(linked, when)
}

// Projected reports whether a flag of the set is there because its owner is a projection's command.
func (s *FlagSet) Projected(flag *Flag) bool {
	if s.Owner == nil || s.Owner.Mount == nil {
		return false
	}
	_, ok := s.Owner.Mount.Flags[flag]
	return ok
}

// Options lists the positionals in their order, and then the flags.
func (m *Mount) Options() []*binding.Option {
	options := slices.Clone(m.Table.Positionals)
	for i := range m.Table.Options {
		if o := &m.Table.Options[i]; !slices.Contains(m.Table.Positionals, o) {
			options = append(options, o)
		}
	}
	return options
}

// Values returns the words that an option takes and the value that it falls back on. Either may be nil, and for a secret both are.
func Values(o *binding.Option) (choices, fallback *jsonv.Node) {
	if len(o.Choices) > 0 && !o.Parse {
		choices = jsonv.Of(o.Choices)
	}
	if o.Fallback != nil {
		fallback = jsonv.Of(o.Fallback)
	}
	return choices, fallback
}
