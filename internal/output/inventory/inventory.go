// Package inventory lists what programs expose, as plain data: it is what opvet inspect shows,
// and outlives the evaluation that it came from.
package inventory

import (
	"fmt"
	"iter"
	"strings"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/json/jsonv"
)

// Surface is the operations and the command trees of one package, or of several.
type Surface struct {
	Operations []*Operation `json:"operations"`
	// Commands holds the root of each tree.
	Commands []*Command `json:"commands"`
	// Unresolved is what is not known and belongs to no operation or command.
	Unresolved []Unresolved `json:"unresolved"`
}

// Unresolved is something that is not known, and why.
type Unresolved struct {
	Why string `json:"why"`
	finding.Position
}

// Operation is an MCP tool, or an operation of package op.
type Operation struct {
	Name    string `json:"name"` // empty when it is not known
	Library string `json:"library"`
	finding.Position
	// Description, like the schemas, is partly or wholly jsonv.Unknown where it is not known, and nil where there is none.
	Description *jsonv.Node `json:"description,omitempty"`
	Annotations *jsonv.Node `json:"annotations,omitempty"`
	Input       *jsonv.Node `json:"input"`
	Output      *jsonv.Node `json:"output,omitempty"`
	Errors      []Error     `json:"errors,omitempty"`
	// Surfaces has "mcp" and "cli", and Commands the paths of its projections. Merge fills both in.
	Surfaces []string `json:"surfaces"`
	Commands []string `json:"commands,omitempty"`
	// Registered is set when it was seen to reach a server, and Reached when a main declares it.
	Registered bool         `json:"registered"`
	Reached    bool         `json:"reached"`
	Unresolved []Unresolved `json:"unresolved,omitempty"`

	// Site is the code that makes the tool value, which a wrapper shares among many.
	Site finding.Position `json:"-"`
}

// Error is a domain error.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Exit    int    `json:"exit"`
}

// Command is a command, or a flag set that a program parses by itself.
type Command struct {
	Name    string   `json:"name"` // empty when it is not known
	Path    string   `json:"path"`
	Library string   `json:"library"`
	Aliases []string `json:"aliases,omitempty"`
	finding.Position
	Description *jsonv.Node `json:"description,omitempty"`
	Flags       []*Flag     `json:"flags,omitempty"`     // but for those of its projection
	Arguments   []*Flag     `json:"arguments,omitempty"` // the positional ones, in order
	Projection  *Projection `json:"projection,omitempty"`
	Commands    []*Command  `json:"commands,omitempty"`
	// Executed is set on a root that was seen to run, and Reached on one that a main declares.
	Executed   bool         `json:"executed,omitempty"`
	Reached    bool         `json:"reached,omitempty"`
	Unresolved []Unresolved `json:"unresolved,omitempty"`

	Site finding.Position `json:"-"`
}

// Flag is one of a command's own flags.
type Flag struct {
	Name    string   `json:"name"`
	Short   string   `json:"short,omitempty"`
	Aliases []string `json:"aliases,omitempty"`
	Type    string   `json:"type,omitempty"` // empty when it is not known
	finding.Position
	Default    *jsonv.Node `json:"default,omitempty"`
	Choices    []string    `json:"choices,omitempty"`
	Usage      *jsonv.Node `json:"usage,omitempty"`
	Required   bool        `json:"required,omitempty"`
	Persistent bool        `json:"persistent,omitempty"`
}

// Tree yields the command and all below it, parents first.
func (c *Command) Tree() iter.Seq[*Command] {
	return func(yield func(*Command) bool) { c.walk(yield) }
}

func (c *Command) walk(yield func(*Command) bool) bool {
	if !yield(c) {
		return false
	}
	for _, child := range c.Commands {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// Counts is the size of a surface.
type Counts struct {
	Operations int `json:"operations"`
	Commands   int `json:"commands"`
	Flags      int `json:"flags"`
	Unresolved int `json:"unresolved"`
}

// Counts returns the size of the surface.
func (s *Surface) Counts() Counts {
	counts := Counts{Operations: len(s.Operations), Unresolved: len(s.Unresolved)}
	for _, operation := range s.Operations {
		counts.Unresolved += len(operation.Unresolved)
	}
	for _, root := range s.Commands {
		for c := range root.Tree() {
			counts.Commands++
			counts.Flags += len(c.Flags)
			if c.Projection != nil {
				counts.Flags += len(c.Projection.Options)
			}
			counts.Unresolved += len(c.Unresolved)
		}
	}
	return counts
}

// Summary is the line that tells a clean run from a blind one.
func (s *Surface) Summary() string {
	counts := s.Counts()
	return strings.Join([]string{plural(counts.Operations, "operation"), plural(counts.Commands, "command"), fmt.Sprint(counts.Unresolved, " unresolved")}, ", ")
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
