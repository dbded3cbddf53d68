// Package cli is opvet's command line: arguments in, reports out.
package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/internal/output/report"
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
	if os.Getenv("GOGC") == "" {
		collectLate()
	}
	switch err := execute(os.Args[1:]); {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	default:
		fmt.Fprintln(os.Stderr, "opvet:", describe(err))
		return exitFailed
	}
}

func execute(args []string) error {
	if served, err := serveChecker(args); served {
		return err
	}
	root := newRoot()
	root.SetArgs(doubleDashes(root, args))
	return root.Execute()
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "opvet [packages]",
		Short:         "Lint the MCP tools and command lines of Go programs",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	addLint(root)
	root.AddCommand(
		newBaselineCommand(),
		newCacheCommand(),
		newDiffCommand(),
		newDocsCommand(),
		newExplainCommand(),
		newInspectCommand(),
		newInstallCommand(),
		newManifestCommand(),
		newVetCommand(),
		newVersionCommand(),
	)
	return root
}

// doubleDashes lets a long flag be written with one dash, as the go command's are.
func doubleDashes(root *cobra.Command, args []string) []string {
	out := append([]string{}, args...) // not nil, which cobra would take for os.Args
	for i, arg := range args {
		if arg == "--" {
			break
		}
		word, isFlag := strings.CutPrefix(arg, "-")
		if name, _, _ := strings.Cut(word, "="); isFlag && (name == "help" || name == "version" || hasFlag(root, name)) {
			out[i] = "-" + arg
		}
	}
	return out
}

func hasFlag(cmd *cobra.Command, name string) bool {
	return cmd.Flag(name) != nil || slices.ContainsFunc(cmd.Commands(), func(sub *cobra.Command) bool { return hasFlag(sub, name) })
}

// describe returns an error's text for a terminal, with files named from the working folder.
func describe(err error) string {
	lines := strings.Split(err.Error(), "\n")
	prefix := ""
	if dir, err := os.Getwd(); err == nil {
		prefix = dir + string(filepath.Separator)
	}
	for i, line := range lines {
		lines[i] = report.Printable(strings.TrimPrefix(line, prefix))
	}
	return strings.Join(lines, "\n")
}
