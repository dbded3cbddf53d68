package flags

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

// Invocation is one evaluation of a command whose own code makes a set and parses with it.
type Invocation struct {
	*adapter.Env
	command  *model.Command
	outer    logic.Guard    // when the command is there
	parsed   logic.Guard    // when it has parsed its flags
	dialect  *model.Dialect // that of the first set that has parsed them
	followed bool           // its code is known
	passed   bool           // its words may have gone to code that is not followed
}

// Invoke evaluates c, by calling f as if the user had typed it.
func Invoke(env *adapter.Env, c *model.Command, f func(*Invocation)) {
	in := &Invocation{Env: env, command: c, outer: env.Guard, parsed: logic.False, passed: true}
	c.Runnable, c.RawArgs, c.Summary, c.Help = model.Yes, model.Yes, model.Name{}, model.Name{}
	sets, late := len(env.Model.FlagSets), env.Parsed
	env.Apart(func() {
		env.Handle(func() {
			env.Parsed = late // the command has yet to define its flags
			f(in)
		})
	})
	if in.parsed == logic.False && (!in.followed || in.passed || slices.ContainsFunc(env.Model.FlagSets[sets:], hasFlags)) {
		c.RawArgs = model.Unsure
		c.Local.Open.Add(model.Opening{Moment: env.Now(), Place: c.Place, Why: "its code was not seen to parse them"})
	}
}

func hasFlags(set *model.FlagSet) bool { return len(set.Entries) > 0 }

// Words returns the words after the command's name, which it then watches.
func (in *Invocation) Words() eval.Value {
	words := in.AnyArguments(&in.command.Overrun).Value
	words.Watcher, in.passed = in, false
	return words
}

// Compared implements eval.Watcher.
func (*Invocation) Compared(eval.Value, ir.Loc) {}

// Passed implements eval.Watcher.
func (in *Invocation) Passed(string) { in.passed = true }

// Run calls f, which evaluates the command's code.
func (in *Invocation) Run(f func()) {
	std, p := Standard(in.Env), in.Libraries[library.Pflag].(*Library)
	outer := std.invocation
	std.invocation, p.invocation, in.followed = in, in, true
	f()
	std.invocation, p.invocation = outer, outer
}

// parsesInstead reports whether the command has parsed its flags, but only on other paths than the current ones.
func (in *Invocation) parsesInstead() bool {
	return in.parsed != logic.False && !in.Logic.Compatible(in.parsed, in.Guard)
}

// speak makes the command spell its flags as the library of its set does.
func (in *Invocation) speak(set *model.Dialect) {
	c := in.command
	if in.dialect = set; set.Dashes == c.Dialect.Dashes {
		return
	}
	own := *c.Dialect
	if own.Dashes = set.Dashes; own.Syntax != nil {
		syntax := *own.Syntax
		syntax.OneDash, syntax.Clusters = set.Syntax.OneDash, set.Syntax.Clusters
		own.Syntax = &syntax
	}
	c.Dialect, c.Local.Dialect = &own, &own
}

// parses gives the command the flags of the first set that parses on the current paths.
func (in *Invocation) parses(s *Set, words eval.Value) {
	c, first := in.command, in.parsed == logic.False
	if in.Logic.Compatible(in.parsed, in.Guard) {
		return
	}
	if s.ParseFor(c); first {
		in.speak(s.Dialect)
	} else if s.Dialect != in.dialect { // which of the two reads a command line is not known
		c.UnknownFlags, c.FlagsFirst = model.Unsure, model.Unsure
	}
	here := in.Here()
	for _, entry := range s.Entries {
		if first { // a flag is there for users if it is whenever the command gets this far
			entry.When = in.Logic.And(in.outer, in.Logic.Restrict(entry.When, in.Guard))
		}
		entry.Merged = &here
		c.Local.Entries = append(c.Local.Entries, entry)
	}
	for _, opening := range s.Open {
		c.Local.Open.Add(opening)
	}
	if s.StandIn {
		c.Local.Open.Add(model.Opening{Moment: in.Now(), Place: here, Why: "its flag set is not known"})
	}
	if u, ok := words.(*eval.Unknown); !ok || u.Watcher != in && !adapter.Typed(u) { // it may have taken flags out first
		c.UnknownFlags = model.Unsure
	} else if in.Counted(); len(s.Entries) > 0 {
		s.Leaves(in.AnyArguments(&c.Overrun))
	}
	if in.Judges() && first { // all that the command has yet to do has been read, as for a set that main parses
		c.Intake = in.Model.AnyTime
	}
	s.Exposed = true // its flags are judged as the command's
	c.RawArgs, in.parsed, in.Parsed = model.No, in.Logic.Or(in.parsed, in.Guard), true
}
