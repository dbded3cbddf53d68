// Package inventory lists what programs expose, as plain data: it is what opvet inspect shows,
// and outlives the evaluation that it came from.
package inventory

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/json/jsonv"
)

// Surface is the operations and the command trees of one package, or of several.
type Surface struct {
	Operations []*Operation `json:"operations"`
	Prompts    []*Primitive `json:"prompts"`
	// Resources holds resource templates too.
	Resources []*Primitive `json:"resources"`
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
	Title       *jsonv.Node `json:"title,omitempty"`
	Annotations *jsonv.Node `json:"annotations,omitempty"`
	Meta        *jsonv.Node `json:"meta,omitempty"`
	Input       *jsonv.Node `json:"input"`
	Output      *jsonv.Node `json:"output,omitempty"`
	Errors      []Error     `json:"errors,omitempty"`
	// Tokens is what its known parts cost a model. Only inspect fills it in, so that a lint never loads the tokenizer.
	Tokens int `json:"tokens"`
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
	Name    string `json:"name"` // empty when it is not known
	Path    string `json:"path"`
	Library string `json:"library"`
	// OneDash is set when the long names of its flags are written with one dash.
	OneDash bool     `json:"one_dash,omitempty"`
	Aliases []string `json:"aliases,omitempty"`
	finding.Position
	Description *jsonv.Node `json:"description,omitempty"`
	Contract
	Flags      []*Flag     `json:"flags,omitempty"`     // but for those of its projection
	Arguments  []*Flag     `json:"arguments,omitempty"` // the positional ones, in order
	Projection *Projection `json:"projection,omitempty"`
	Commands   []*Command  `json:"commands,omitempty"`
	// Executed is set on a root that was seen to run, and Reached on one that a main declares.
	Executed   bool         `json:"executed,omitempty"`
	Reached    bool         `json:"reached,omitempty"`
	Unresolved []Unresolved `json:"unresolved,omitempty"`

	Site finding.Position `json:"-"`
}

// Flag is one of a command's own flags.
type Flag struct {
	Name    string   `json:"name"`
	Letter  bool     `json:"letter,omitempty"` // its name is typed as a shorthand is
	Short   string   `json:"short,omitempty"`
	Aliases []string `json:"aliases,omitempty"`
	Type    string   `json:"type,omitempty"` // empty when it is not known
	finding.Position
	Default    *jsonv.Node `json:"default,omitempty"`
	Choices    []string    `json:"choices,omitempty"`
	Usage      *jsonv.Node `json:"usage,omitempty"`
	Required   bool        `json:"required,omitempty"`
	Persistent bool        `json:"persistent,omitempty"`
	Repeated   bool        `json:"repeated,omitempty"`
	// Implied is its value when it is given without one. It is left out for a bool's true.
	Implied    *jsonv.Node `json:"implied,omitempty"`
	Env        []string    `json:"env,omitempty"`
	Hidden     *jsonv.Node `json:"hidden,omitempty"`
	Deprecated *jsonv.Node `json:"deprecated,omitempty"`
	Builtin    bool        `json:"builtin,omitempty"` // the library adds it
}

// Contract is what a command promises besides its names and flags.
// Each of its JSON values is nil for no text or for false, and jsonv.Unknown where it is not known.
type Contract struct {
	Usage        *jsonv.Node `json:"usage,omitempty"`
	Help         *jsonv.Node `json:"help,omitempty"`
	Example      *jsonv.Node `json:"example,omitempty"`
	Deprecated   *jsonv.Node `json:"deprecated,omitempty"`
	Runs         *jsonv.Node `json:"runs,omitempty"`
	Hidden       *jsonv.Node `json:"hidden,omitempty"`
	RawArgs      *jsonv.Node `json:"raw_args,omitempty"`
	UnknownFlags *jsonv.Node `json:"unknown_flags,omitempty"`
	FlagsFirst   *jsonv.Node `json:"flags_first,omitempty"`
	Args         *Args       `json:"args,omitempty"` // nil if it takes any
	Groups       []Group     `json:"groups,omitempty"`
}

// Args says which positional arguments a command accepts.
type Args struct {
	Min     int      `json:"min"`
	Max     *int     `json:"max,omitempty"` // nil if there is no limit
	Except  []int    `json:"except,omitempty"`
	Choices []string `json:"choices,omitempty"`
	// Partial is set when its validator may refuse more than this says.
	Partial bool `json:"partial,omitempty"`
}

// Group is a rule on some of a command's flags.
type Group struct {
	Rule  string   `json:"rule"`
	Flags []string `json:"flags"`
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
	Prompts    int `json:"prompts"`
	Resources  int `json:"resources"`
	Commands   int `json:"commands"`
	Flags      int `json:"flags"`
	Unresolved int `json:"unresolved"`
}

// Counts returns the size of the surface.
func (s *Surface) Counts() Counts {
	counts := Counts{Operations: len(s.Operations), Prompts: len(s.Prompts), Resources: len(s.Resources), Unresolved: len(s.Unresolved)}
	for _, p := range slices.Concat(s.Prompts, s.Resources) {
		counts.Unresolved += len(p.Unresolved)
	}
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
	parts := []string{plural(counts.Operations, "operation")}
	if counts.Prompts > 0 {
		parts = append(parts, plural(counts.Prompts, "prompt"))
	}
	if counts.Resources > 0 {
		parts = append(parts, plural(counts.Resources, "resource"))
	}
	return strings.Join(append(parts, plural(counts.Commands, "command"), fmt.Sprint(counts.Unresolved, " unresolved")), ", ")
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
