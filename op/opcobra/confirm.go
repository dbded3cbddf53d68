package opcobra

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/opvet/opvet/op/internal/core"
)

// interactive reports whether there is a person who would see a question and could answer it.
func interactive(cmd *cobra.Command) bool {
	in, ok := cmd.InOrStdin().(*os.File)
	if !ok || !term.IsTerminal(int(in.Fd())) {
		return false
	}
	out, ok := cmd.ErrOrStderr().(*os.File)
	return !ok || term.IsTerminal(int(out.Fd()))
}

// ask returns nil when the user agrees.
func ask(ctx context.Context, l *line) error {
	subject := []string{l.cmd.CommandPath()}
	for _, o := range l.bound.Positionals {
		for _, word := range l.slot(o.Key).words {
			if quoted := strconv.Quote(word); o.Secret {
				word = core.Redacted
			} else if word == "" || strings.Contains(word, " ") || len(quoted) != len(word)+2 {
				word = quoted
			}
			subject = append(subject, word)
		}
	}
	fmt.Fprintf(l.cmd.ErrOrStderr(), "Run %s? [y/N] ", strings.Join(subject, " "))

	in := l.cmd.InOrStdin()
	answer, err := interruptible(ctx, func() (string, error) { return bufio.NewReader(in).ReadString('\n') })
	if err != nil { // the user has not ended the line; the end of input is a no
		fmt.Fprintln(l.cmd.ErrOrStderr())
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer == "y" || answer == "yes" {
		return nil
	}
	return errors.New("not confirmed")
}
