package opcobra

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/opvet/opvet/internal/opspec/binding"
)

// line collects the words of one command line, by option. It does not interpret them.
type line struct {
	cmd      *cobra.Command
	bound    *binding.Command
	slots    []slot // one for each option
	done     bool   // read has run
	silenced []*bool
}

// slot holds the words given for one option. It is the value of the option's flag.
type slot struct {
	option    *binding.Option
	words     []string
	alias     string // the one that was typed last, if any
	inherited bool
}

// newLine defines the command's flags. A command with no ancestors defines those that it would inherit too.
func newLine(cmd *cobra.Command, bound *binding.Command, ancestors bool) *line {
	l := &line{cmd: cmd, bound: bound, slots: make([]slot, len(bound.Options))}
	flags := cmd.Flags()
	for i := range l.slots {
		s, o := &l.slots[i], &bound.Options[i]
		s.option, s.inherited = o, o.Inherit && ancestors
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
		flags.Bool(name, false, automaticHelp[name])
	}
	flags.SetInterspersed(!l.variadic())
	return l
}

func (l *line) define(f *pflag.Flag, o *binding.Option) {
	l.cmd.Flags().AddFlag(f)
	if len(o.Choices) > 0 || o.Type != "string" && f.NoOptDefVal == "" {
		// This fails only for a flag that is missing or already has a function.
		_ = l.cmd.RegisterFlagCompletionFunc(f.Name, func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return completions(o, typed)
		})
	}
}

func (s *slot) Set(word string) error {
	if word == "--" {
		return errTerminator
	}
	s.words, s.alias = append(s.words, word), ""
	return nil
}

func (s *slot) String() string { return strings.Join(s.words, ",") }

func (s *slot) Type() string { return s.option.FlagType() }

// spelling is the option as the user typed it.
func (s *slot) spelling() string {
	if s.alias != "" {
		return "--" + s.alias
	}
	return s.option.String()
}

// alias is the value of a flag that is another name for a slot's.
type alias struct {
	*slot
	name string
	flag *pflag.Flag // the slot's own
}

func (a alias) Set(word string) error {
	err := a.slot.Set(word)
	a.alias, a.flag.Changed = a.name, true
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
		l.slot(o.Key).words, words = words[:n], words[n:]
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
		s.words, s.alias = nil, ""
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

// given returns the words for an option, or nil when it is absent.
//
// An inherited flag that was not typed still counts when it has a value, from its default or from a hook of the
// program, unless the projection has a default of its own.
func (l *line) given(s *slot) []string {
	if !s.inherited {
		return s.words
	}
	f := l.cmd.Flag(s.option.Name)
	if !f.Changed && (s.option.Default != nil || isZero(f.Value)) {
		return nil
	}
	if list, ok := f.Value.(pflag.SliceValue); ok {
		return append([]string{}, list.GetSlice()...)
	}
	return []string{f.Value.String()}
}

func isZero(v pflag.Value) bool {
	if v.Type() == "string" {
		return v.String() == ""
	}
	return slices.Contains([]string{"", "0", "0s", "false", "[]", "<nil>"}, v.String())
}
