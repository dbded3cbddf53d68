package adapter

import (
	"cmp"
	"slices"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/model"
)

// intakes is what an evaluation keeps in order to tell which flags are read.
type intakes struct {
	current *model.Intake // of the command whose hooks are running, or nil
	thread  int32         // that they run on
	called  []eval.Value  // the hooks of other commands that they have taken

	variables map[*model.FlagValue]func() *eval.Unknown
	anyTime   *eval.Reading
	skipped   map[*ir.Node]*model.Intake // the last that each was added to

	peeked   bool       // see peek
	leftOver *eval.List // the last that LeftOver has returned
}

// Running returns the intake of the command whose hooks are running, or nil if the current code may run at any time.
func (e *Env) Running() *model.Intake {
	if e.intakes.current != nil && e.Thread() == e.intakes.thread {
		return e.intakes.current
	}
	return nil
}

// Intake returns the intake that the current code adds to.
func (e *Env) Intake() *model.Intake {
	if in := e.Running(); in != nil {
		return in
	}
	return e.Model.AnyTime
}

// TakeName tells that the current code reads the flag that has a name.
func (e *Env) TakeName(name string) { e.Intake().Names[name], e.Model.ReadsFlags = true, true }

// TakeAll tells that the command that is running may read any of its flags. It reports false if none is running.
func (e *Env) TakeAll() bool {
	in := e.intakes.current // also in a callback that its hooks have left
	if in != nil {
		in.All = true
	}
	return in != nil
}

// skip records code that cannot run in this build, or for this command.
func (e *Env) skip(code *ir.Node) {
	if in := e.Intake(); e.InProgram && e.intakes.skipped[code] != in {
		e.intakes.skipped[code], in.Skipped = in, append(in.Skipped, code)
	}
}

// TakeHook tells that the program takes a hook out of a command, perhaps to call it.
func (e *Env) TakeHook(hook eval.Value) {
	if e.Running() != nil {
		e.intakes.called = append(e.intakes.called, hook)
	} else if e.Parsed {
		e.Share(hook)
	}
}

// Watch gives a flag a value. variable is nil, or else returns what the flag has put in its variable if that is still known.
func (e *Env) Watch(flag *model.Flag, variable func() *eval.Unknown) {
	if flag.Value = (&model.FlagValue{Variable: variable != nil}); variable != nil {
		e.intakes.variables[flag.Value] = variable
	}
}

// BindFlag tells that a flag sets what variable points to, and that the program has no other way to its value.
func (e *Env) BindFlag(flag *model.Flag, variable eval.Value) {
	e.Bind(variable)
	e.Watch(flag, func() *eval.Unknown { return e.Bound(variable) })
}

// NewVariable returns the result of the current call: a pointer to what the user passes for a flag, which may be nil.
// The flag is watched if the program drops the pointer, or keeps it in a package-level variable.
func (e *Env) NewVariable(flag *model.Flag) eval.Value {
	result := eval.Free()
	switch holder := e.Trace.At.Decl; {
	case flag == nil:
	case e.Trace.Discarded:
		e.Watch(flag, nil)
	case holder != nil && holder.Kind == ir.VarDecl && !e.Parsed:
		e.Watch(flag, func() *eval.Unknown {
			if e.Variable(holder.Sym) == result {
				return result
			}
			return nil
		})
	default: // Go demands a use of it
		e.Model.ReadsFlags = true
	}
	result.NonZero = true
	return result
}

// Judges reports whether all the code that may read flags is in sight: that of a program, before it has parsed a command line.
func (e *Env) Judges() bool { return e.InProgram && !e.Parsed }

// BeforeParsing looks at what may read the variables of flags whichever command runs: all code
// that has been handed them, and the rest of the functions under way.
func (e *Env) BeforeParsing() {
	if !e.Judges() || len(e.intakes.variables) == 0 {
		return
	}
	r := e.NewReading(nil) // what an earlier one has seen may hold more by now
	r.Shared()
	r.Rest(0)
	r.Variables()
	e.intakes.anyTime = r
	for value, variable := range e.intakes.variables {
		// A later flag may have given the variable another value, of which an earlier parse's readers are not told.
		u := variable()
		e.Model.ReadsFlags = e.Model.ReadsFlags || r.Names(u)
		earlier, again := e.Model.AnyTime.Variables[value]
		e.Model.AnyTime.Variables[value] = model.VariableUse{
			Ignored: u != nil && !r.Reads(u) && (earlier.Ignored || !again), Kept: u != nil && !r.Stores(u) && (earlier.Kept || !again),
		}
	}
}

// Apart runs f, which evaluates one command that defines and parses its own flags, and that no other can run beside.
func (e *Env) Apart(f func()) {
	s := &e.intakes
	variables, anyTime := s.variables, s.anyTime
	s.variables = map[*model.FlagValue]func() *eval.Unknown{}
	e.SharingFor(f)
	s.variables, s.anyTime = variables, anyTime
}

// ParseAlone works out which flags are read of a set that the program is about to parse with, and that is no command's.
func (e *Env) ParseAlone(set *model.FlagSet) {
	e.BeforeParsing()
	// The hooks of commands are out of the sight of the code that parses a set by itself.
	if e.Judges() && set.Owner == nil && !slices.ContainsFunc(e.Model.Commands, func(c *model.Command) bool { return c.Reached }) {
		set.Intake = e.Model.AnyTime
	}
}

// During runs f as code of the command that has the intake in, which may be nil. It returns the hooks that f has taken from commands.
func (e *Env) During(in *model.Intake, f func()) (taken []eval.Value) {
	if in == nil {
		f()
		return nil
	}
	s := &e.intakes
	current, thread, called := s.current, s.thread, s.called
	s.current, s.thread, s.called = in, e.Thread(), nil
	e.Wholly(f)
	taken = s.called
	s.current, s.thread, s.called = current, thread, called
	return taken
}

// ReadingAfter returns a reading that includes another or, if that is nil, the code that may run at any time.
func (e *Env) ReadingAfter(other *eval.Reading) *eval.Reading {
	return e.NewReading(cmp.Or(other, e.intakes.anyTime))
}

// ReadVariables records in an intake what hooks do with the variables of the flags in sets.
func (e *Env) ReadVariables(in *model.Intake, hooks []eval.Value, sets ...*model.FlagSet) {
	e.TakeVariables(in, func() *eval.Reading {
		r := e.ReadingAfter(nil)
		r.Use(hooks...)
		r.Variables()
		return r
	}, sets...)
}

// TakeVariables is ReadVariables for the code that read goes through, which is called only if there is a need.
func (e *Env) TakeVariables(in *model.Intake, read func() *eval.Reading, sets ...*model.FlagSet) {
	var r *eval.Reading
	for _, set := range sets {
		for _, entry := range set.Entries {
			use := e.Model.AnyTime.Variables[entry.Value]
			if !use.Ignored && (!use.Kept || entry.Value.Overwritten == nil) {
				continue
			}
			if r == nil {
				r = read()
			}
			if u := e.intakes.variables[entry.Value](); u != nil {
				e.Model.ReadsFlags = e.Model.ReadsFlags || r.Names(u)
				in.Variables[entry.Value] = model.VariableUse{Ignored: !r.Reads(u), Kept: !r.Stores(u)}
			}
		}
	}
}

// KnownHooks reports whether each of hooks is either absent or one function whose code is known.
func (e *Env) KnownHooks(hooks ...eval.Value) bool {
	return !slices.ContainsFunc(hooks, func(hook eval.Value) bool {
		sig, _ := e.Signature(eval.Unbox(hook))
		return sig == nil && hook != eval.Nil{}
	})
}
