package opcobra

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"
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

// reword improves the errors of pflag that would mislead.
func reword(err error, positionals bool) error {
	if e, ok := errors.AsType[*pflag.InvalidValueError](err); ok && errors.Is(err, errTerminator) {
		return usagef("flag needs an argument: --%s", e.GetFlag().Name)
	}
	if e, ok := errors.AsType[*pflag.NotExistError](err); ok && positionals {
		if word := e.GetSpecifiedShortnames(); word != "" && strings.Trim(word, "0123456789.") == "" {
			return usagef("%w; write -- before a negative number", err)
		}
	}
	return usageError{err}
}
