package opcobra

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/internal/opspec/opschema"
)

// line collects the words of one command line, by option. It does not interpret them.
type line struct {
	cmd      *cobra.Command
	bound    *binding.Command
	schema   *opschema.Schema // of the input
	slots    []slot           // one for each option
	done     bool             // read has run
	silenced []*bool
}

// newLine defines the command's flags. A command with no ancestors defines those that it would inherit too.
func newLine(cmd *cobra.Command, bound *binding.Command, input *opschema.Schema, ancestors bool) *line {
	l := &line{cmd: cmd, bound: bound, schema: input, slots: make([]slot, len(bound.Options))}
	flags := cmd.Flags()
	for i := range l.slots {
		s, o := &l.slots[i], &bound.Options[i]
		s.option, s.inherited = o, o.Inherit && ancestors
		if o.File {
			s.file = &fileFlag{}
			flags.Var(s.file, o.FileFlag(), o.FileUsage())
		}
		if o.Positional || s.inherited {
			continue
		}
		f := &pflag.Flag{Name: o.Name, Shorthand: o.Short, Usage: optionHelp(o), Value: s}
		if s.Type() == "bool" {
			f.NoOptDefVal = "true"
		}
		l.define(f, o)
		for _, name := range o.Aliases {
			l.define(&pflag.Flag{Name: name, Value: alias{s, name, f}, NoOptDefVal: f.NoOptDefVal, Hidden: true}, o)
		}
	}
	for _, name := range bound.Automatic {
		flags.Bool(name, false, binding.AutomaticUsage(name))
	}
	flags.SetInterspersed(!l.variadic())
	return l
}

func (l *line) define(f *pflag.Flag, o *binding.Option) {
	l.cmd.Flags().AddFlag(f)
	if len(o.Choices) > 0 || (o.Type != "string" || o.Pairs || o.Secret) && f.NoOptDefVal == "" {
		// This fails only for a flag that is missing or already has a function.
		_ = l.cmd.RegisterFlagCompletionFunc(f.Name, func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return completions(o, typed)
		})
	}
}

func (l *line) hasSecret() bool {
	return slices.ContainsFunc(l.slots, func(s slot) bool { return s.option.Secret })
}

// args finishes reading the line before the program's PersistentPreRun hooks look at its flags.
func (l *line) args(_ *cobra.Command, args []string) error {
	err := l.read(args)
	if err != nil {
		l.reset()
	}
	return err
}

func (l *line) slot(key string) *slot {
	if i := slices.IndexFunc(l.slots, func(s slot) bool { return s.option.Key == key }); i >= 0 {
		return &l.slots[i]
	}
	return nil
}

func (l *line) variadic() bool {
	n := len(l.bound.Positionals)
	return n > 0 && l.bound.Positionals[n-1].Repeated
}

// positionals returns the positional words among those that cobra left over.
//
// Flags end where a variadic positional starts. pflag can only stop at the first positional of all, so
// the parse is taken up again after each one that comes before the variadic.
func (l *line) positionals(args []string) ([]string, error) {
	if !l.variadic() {
		return args, nil
	}
	flags := l.cmd.Flags()
	var words []string
	for len(words) < len(l.bound.Positionals)-1 && len(args) > 0 && flags.ArgsLenAtDash() < 0 {
		words = append(words, args[0])
		if err := flags.Parse(args[1:]); err != nil {
			return nil, l.cmd.FlagErrorFunc()(l.cmd, err)
		}
		args = flags.Args()
	}
	return append(words, args...), nil
}

// read gives each positional its words.
func (l *line) read(args []string) error {
	l.unsilence()
	words, err := l.positionals(args)
	if err != nil {
		return err
	}
	if l.isSet("help") {
		return pflag.ErrHelp
	}
	for _, o := range l.bound.Positionals {
		n := min(1, len(words))
		if o.Repeated {
			n = len(words)
		}
		if n > 0 {
			l.slot(o.Key).words, words = words[:n], words[n:]
		}
	}
	if len(words) > 0 && l.hasSecret() {
		return usagef("unexpected argument, which is not shown as it may be part of a secret")
	}
	if len(words) > 0 {
		return usagef("unexpected argument %q", words[0])
	}
	l.done = true
	return nil
}

func (l *line) isSet(name string) bool {
	f := l.cmd.Flag(name)
	return f != nil && f.Value.String() == "true"
}

// reset forgets the line, so that a program that executes its tree again does not carry over values, or a --yes.
func (l *line) reset() {
	flags := l.cmd.Flags()
	for i := range l.slots {
		s := &l.slots[i]
		s.words, s.used, s.source = nil, nil, ""
		if s.file != nil {
			*s.file, flags.Lookup(s.option.FileFlag()).Changed = fileFlag{}, false
		}
		if f := flags.Lookup(s.option.Name); f != nil && f.Value == s {
			f.Changed = false
		}
	}
	for _, name := range l.bound.Automatic {
		f := flags.Lookup(name)
		_ = f.Value.Set("false") // a bool always takes it
		f.Changed = false
	}
	flags.Init(flags.Name(), pflag.ContinueOnError) // the only way to forget where "--" was
	l.done = false
}

// silence turns on one of the command's Silence settings until the next line is read.
func (l *line) silence(setting *bool) {
	if !*setting {
		*setting, l.silenced = true, append(l.silenced, setting)
	}
}

func (l *line) unsilence() {
	for _, setting := range l.silenced {
		*setting = false
	}
	l.silenced = nil
}
