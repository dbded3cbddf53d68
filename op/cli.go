package op

import "context"

// Confirm says whether a command asks before it runs: with a prompt on a terminal, and otherwise by demanding --yes.
type Confirm int

// The confirmation policies.
const (
	ConfirmAuto   Confirm = iota // ask, unless the operation is read-only
	ConfirmNever                 // never ask
	ConfirmAlways                // ask even when the operation is read-only
)

// Command says how an operation is spelled on a command line. Every key of the input that Positionals
// does not name is a flag, whether Flags mentions it or not.
type Command[In, Out any] struct {
	// Path is the command's place below its parent, one word for each level. It defaults to the operation's name.
	Path    []string
	Aliases []string // of the last word of Path
	// Positionals are the keys that are given by position. A slice must be the last: it takes every word
	// from its first on, flags included.
	Positionals []string
	Description string // defaults to the operation's
	// Flags is keyed by the property's name in the schema. For a field of a nested struct, that has dots: subject.name.
	Flags   map[string]Flag
	Confirm Confirm
	// Examples are whole command lines, from the program's name on, and comments that start with #. Help shows them.
	Examples []string
	// Hidden leaves the command out of help. Deprecated does too, and is printed whenever the command is used,
	// so it should say what to use instead.
	Hidden     bool
	Deprecated string
	// Group is the ID of the cobra.Group under which the parent lists the command. The parent must have that group.
	Group string
	// MapInput adjusts the input before it is validated. Only the fields that it changes are written back,
	// so an absent key that it leaves at the zero value stays absent.
	MapInput func(context.Context, *In) error
	// ExitCode gives the exit status of a run that has a result.
	ExitCode func(Out) int
}

// Flag says how one key is spelled and read. On a positional, Short, Aliases and Inherit are refused.
type Flag struct {
	Name        string // defaults to the key in kebab-case
	Short       string
	Description string // defaults to the schema's
	Aliases     []string
	// Default takes the place of the schema's on this command. It is the key's value, and does not go through Parse.
	Default any
	// Optional relaxes a required key, which MapInput must then fill.
	Optional bool
	// Split cuts each value of a slice's flag into items, or of a map's into pairs. "" never splits a value.
	Split string
	// Parse turns a word into the key's value, or into one item of a slice: "90s" into 90000.
	Parse func(string) (any, error)
	// Inherit reads the persistent flag that an ancestor has under Name, and defines none.
	Inherit bool
	// Env names the environment variable that gives the value when the command line does not. An empty one counts as unset.
	Env string
	// File adds the flag --NAME-file, which reads the value from a file, or from standard input when it is "-".
	File bool
}

// Projection is an operation together with its spelling as a command.
type Projection[D, In, Out any] struct {
	op      *Op[D, In, Out]
	command Command[In, Out]
}

// CLI projects an operation onto a command line. By convention it stands in name.cli.go, beside the operation's name.go.
// The projection is checked against the operation when it is mounted.
func CLI[D, In, Out any](o *Op[D, In, Out], c Command[In, Out]) *Projection[D, In, Out] {
	return &Projection[D, In, Out]{o, c}
}

// Op returns the operation that is projected.
func (p *Projection[D, In, Out]) Op() *Op[D, In, Out] { return p.op }

// Command returns what the projection was declared with.
func (p *Projection[D, In, Out]) Command() Command[In, Out] { return p.command }
