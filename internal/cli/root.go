// Package cli is opvet's command line: arguments in, reports out.
package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

// The exit statuses of every command.
const (
	exitClean    = 0
	exitFindings = 1
	exitFailed   = 2
)

// errFindings ends a command that ran and has already printed what is wrong.
var errFindings = errors.New("findings")

// Main runs the command that os.Args names and returns its exit status.
func Main() int {
	switch err := newRoot().Execute(); {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	default:
		fmt.Fprintln(os.Stderr, "opvet:", err)
		return exitFailed
	}
}

func newRoot() *cobra.Command {
	return &cobra.Command{
		Use:           "opvet [packages]",
		Short:         "Lint the MCP tools and command lines of Go programs",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
}
