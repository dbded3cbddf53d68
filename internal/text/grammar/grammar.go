// Package grammar says whether a program would refuse a command line. A grammar is plain data, made
// from the model, so that it can be cached and outlives the evaluation.
package grammar

import (
	"iter"
	"slices"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/model"
)

// Program is a main package, as its users meet it.
type Program struct {
	Path, Dir string
	// Name is what the program calls itself, and Binary what the go command calls it. Name may be empty.
	Name, Binary string
	// Root is nil if it is not known how the program reads its command line.
	Root *Command
}

// Hosts are the programs that run a plugin named HOST-NAME when they are given the word NAME.
var Hosts = []string{"kubectl", "gh", "git"}

// Place says where a command is written. It is no part of the grammar, which so stays the same when code moves.
type Place struct {
	Program *Program
	Command *Command
	// Words lead to the command from the root.
	Words []string
	// At is its declaration, and Example the text of its examples, if the model knows that.
	At, Example finding.Position
	// ExampleLines is how many lines that text has. A program may put it together from several strings.
	ExampleLines int
}

// Command is what one command accepts.
type Command struct {
	Name    string
	Aliases []string
	Syntax  *model.Syntax
	model.Parsing
	Flags    []*Flag
	Commands []*Command
	// MoreFlags and MoreCommands are set when it may have others, and MoreInherited when it may pass others down.
	MoreFlags, MoreInherited, MoreCommands bool
	FoldsCase                              bool
	// Normalised is set if a flag may be typed in another case and with other separators, and under any name that holds one of Renames.
	Normalised bool
	Renames    []string
	// Retired is set if it is hidden or deprecated.
	Retired                   bool
	Runs, RawArgs, FlagsFirst model.Truth

	// Min, Max and Except are as in model.Arity. Values are the only arguments that it takes, if there are any.
	Min, Max int
	Except   []int
	Values   []string
	// Positionals are the arguments that the library knows by name.
	Positionals []*Flag
	Groups      []Group
}

// Flag is what one flag, or one positional argument, accepts.
type Flag struct {
	// Names are its long names, and Letters those that are typed as shorthands.
	Names, Letters []string
	// Valued says whether it takes the next word for its value.
	Valued model.Truth
	// Type is as in model.Flag, but empty if the program's own code parses the value.
	Type    string
	Choices []string
	// Required is set if only the command line can give it the value that it must have.
	Required bool
	// Preset is set if it may count as given though the command line lacks it.
	Preset                        bool
	Inherited, Hidden, HasDefault bool
}

// Group is a rule on some flags, each by its first name.
type Group struct {
	Rule  model.GroupRule
	Flags []string
}

// All yields c and every command below it, with the words that lead there from c.
func (c *Command) All() iter.Seq2[[]string, *Command] {
	return func(yield func([]string, *Command) bool) { c.walk(nil, yield) }
}

func (c *Command) walk(words []string, yield func([]string, *Command) bool) bool {
	return yield(words, c) && !slices.ContainsFunc(c.Commands, func(sub *Command) bool {
		return !sub.walk(append(slices.Clip(words), sub.Name), yield)
	})
}

// MayHave reports whether c, or a command below it, may have a flag with a long name.
func (c *Command) MayHave(name string) bool {
	for _, below := range c.All() {
		if below.MoreFlags || below.MoreInherited || below.MoreCommands || below.Has(name) {
			return true
		}
	}
	return false
}

// Has reports whether c itself is known to have a flag with a name, long or short.
func (c *Command) Has(name string) bool {
	return slices.Contains(c.Syntax.Flags, name) || slices.ContainsFunc(c.Flags, func(f *Flag) bool {
		return slices.Contains(f.Names, name) || slices.Contains(f.Letters, name)
	})
}
