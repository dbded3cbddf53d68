package opcobra

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/opvet/opvet/internal/json/payload"
	"github.com/opvet/opvet/internal/opspec/binding"
)

// ExitStatus is the error of a command that printed its result, and whose projection's ExitCode is not 0.
// There is nothing more to tell the user, so cobra does not print it; a program that prints errors itself can do likewise.
type ExitStatus int

func (s ExitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// usageError is a fault before the dependencies were opened.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func isUsage(err error) bool {
	return is[usageError](err) || is[*pflag.NotExistError](err) || is[*pflag.ValueRequiredError](err) ||
		is[*pflag.InvalidValueError](err) || is[*pflag.InvalidSyntaxError](err) ||
		strings.HasPrefix(err.Error(), `unknown command "`) // cobra has no type for it
}

// errTerminator is how a flag refuses "--" as its value.
var errTerminator = errors.New("needs a value")

// flagError leaves the last word to the program's own handler, if it has one.
func (l *line) flagError(cmd *cobra.Command, err error) error {
	l.reset()
	l.unsilence()
	err = l.reword(err)
	if l.cmd.HasParent() {
		if err = l.cmd.Parent().FlagErrorFunc()(cmd, err); err != nil && !isUsage(err) {
			return usageError{err}
		}
	}
	return err
}

// reword improves the errors of pflag that would mislead, or that would quote a word which may be a secret.
func (l *line) reword(err error) error {
	if e, ok := errors.AsType[*pflag.InvalidValueError](err); ok && errors.Is(err, errTerminator) {
		return usagef("flag needs an argument: --%s", e.GetFlag().Name)
	}
	unknown, _ := errors.AsType[*pflag.NotExistError](err)
	shorthands := ""
	if unknown != nil {
		shorthands = unknown.GetSpecifiedShortnames()
	}
	switch {
	case unknown != nil && slices.ContainsFunc(l.bound.Positionals, func(o *binding.Option) bool { return o.Secret }):
		return usagef("unknown flag, which is not shown as it may be a secret; write -- before an argument that starts with a dash")
	case l.hasSecret() && shorthands != "":
		return usagef("unknown shorthand flag: '%s'", unknown.GetSpecifiedName())
	case l.hasSecret() && is[*pflag.InvalidSyntaxError](err):
		return usagef("bad flag syntax")
	case len(l.bound.Positionals) > 0 && shorthands != "" && strings.Trim(shorthands, "0123456789.") == "":
		return usagef("%w; write -- before a negative number", err)
	}
	return usageError{err}
}

// invalid words faults in the command's spellings: --lane, not /laneKey.
func (l *line) invalid(faults payload.Faults) error {
	return usageError{errors.New(faults.Join(l.describe))}
}

func (l *line) describe(f payload.Fault) string {
	if len(f.Path) == 0 {
		return "the input " + f.Message
	}
	s := l.blame(f)
	if s == nil {
		return f.String()
	}
	o, rest := s.option, f.Path[len(s.option.KeyPath()):]
	if other := l.slot(f.Because); other != nil && len(f.Path) == 1 {
		return s.spelling() + " is required with " + other.spelling()
	}
	switch {
	case f.Keyword == "required" && len(rest) == 0:
		return s.spelling() + " " + f.Message + otherSources(o)
	case o.Parse && !o.Repeated && !o.Secret && len(s.used) > 0:
		// The message speaks of the parsed value, which the user has never seen.
		return fmt.Sprintf("%s cannot be %s: its value %s", s.spelling(), payload.Show(s.used[len(s.used)-1]), f.Message)
	case len(rest) == 0, o.Repeated && o.Type != "json": // the user has never typed the index of an item
		return s.spelling() + " " + f.Message
	}
	return fmt.Sprintf("%s at %s %s", s.spelling(), payload.Pointer(rest...), f.Message)
}

// blame returns the option that a fault is about. That is the innermost one on its path, unless the
// value came in the JSON of a struct around it.
func (l *line) blame(f payload.Fault) (blamed *slot) {
	for i := range l.slots { // a struct comes before its fields
		s := &l.slots[i]
		if path := s.option.KeyPath(); len(path) <= len(f.Path) && slices.Equal(path, f.Path[:len(path)]) {
			if blamed == nil || blamed.used == nil || s.used != nil {
				blamed = s
			}
		}
	}
	return blamed
}

// otherSources reminds the user of the other ways to give a missing value.
func otherSources(o *binding.Option) string {
	var sources []string
	if o.File {
		sources = append(sources, "--"+o.FileFlag())
	}
	if o.Env != "" {
		sources = append(sources, "$"+o.Env)
	}
	if sources == nil {
		return ""
	}
	return ", or else " + strings.Join(sources, " or ")
}
