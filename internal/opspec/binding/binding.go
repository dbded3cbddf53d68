// Package binding binds a command-line projection to an operation's contract.
//
// [Bind] is a pure function over plain data. opcobra.Mount calls it with what the running program
// holds and the linter with what it read in the source, so both refuse the same declarations in the same words.
package binding

import "github.com/opvet/opvet/internal/opspec/opschema"

// Contract is what a projection needs to know of its operation.
type Contract struct {
	Operation string
	ReadOnly  bool
	Input     *opschema.Schema // its properties are the keys
}

// Confirm says when a command asks before it runs. The values are those of op.Confirm.
type Confirm int

// The confirmation policies.
const (
	ConfirmAuto Confirm = iota
	ConfirmNever
	ConfirmAlways
)

// Projection is the data of an op.Command. A function field is true when it is set.
type Projection struct {
	Path, Aliases, Positionals []string
	Flags                      []Flag // in any order
	Confirm                    Confirm
	MapInput                   bool
}

// Flag is the data of an op.Flag, with its key in Flags.
type Flag struct {
	Key                            string
	Name, Short, Description       string
	Aliases                        []string
	Default                        any // a JSON value, as package opschema defines it; nil is none
	Split, Env                     string
	Optional, Parse, Inherit, File bool
}

// Site is the place in a command tree where a projection is mounted.
//
// The leading segments of a path go through the parent's existing commands of those names, where there are
// any. Such commands count as ancestors.
type Site struct {
	Parent    string          // the parent's command path, such as "app job"
	Inherited []InheritedFlag // the ancestors' persistent flags, the nearest ancestor's first
	Open      bool            // the ancestors may have more persistent flags than these
	Siblings  []Sibling       // those that share no spelling with the projection may be left out
	Projected string          // the command path of another projection of the operation in the tree, if any
}

// InheritedFlag is an ancestor's persistent flag.
type InheritedFlag struct {
	Name, Short string
	Type        string // as pflag.Value names it, such as "bool" or "stringSlice"; "" when unknown
	Owner       string // the ancestor's command path
}

// Sibling is a command that already stands beside a segment of the projection's path.
type Sibling struct {
	Segment     int // index into the path
	Name        string
	Aliases     []string
	Placeholder bool // see [Tree]; a projection may take its place
}

// Command is a bound projection.
type Command struct {
	Path        []string // below the parent
	Options     []Option // one for each key, in the contract's order
	Positionals []*Option
	Confirm     bool
	Automatic   []string // which of json, ndjson and yes the command defines; it inherits those that an ancestor has
}

// Option returns the option of a key, or nil.
func (c *Command) Option(key string) *Option {
	for i := range c.Options {
		if c.Options[i].Key == key {
			return &c.Options[i]
		}
	}
	return nil
}
