package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/analyzers"
	"github.com/opvet/opvet/internal/driver"
	"github.com/opvet/opvet/internal/driver/golist"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/output/report"
)

type lintFlags struct {
	loadFlags
	format          string
	json, fix, diff bool
}

// addLint makes linting the root command's own job.
func addLint(root *cobra.Command) {
	var f lintFlags
	root.Long = root.Short + `.

Packages are named as for the go command; the default is ./...
The exit status is 0 when clean, 1 with findings, and 2 when any package could not be analysed.`
	root.Args = cobra.ArbitraryArgs
	root.SuggestionsMinimumDistance = 2
	root.RunE = f.lint
	f.register(root)
	flags := root.Flags()
	flags.StringVar(&f.format, "format", "text", "output `format`: "+strings.Join(report.Names(), ", "))
	flags.BoolVar(&f.json, "json", false, "the same as --format json")
	flags.BoolVar(&f.fix, "fix", false, "apply the suggested fixes, then report what is left")
	flags.BoolVar(&f.diff, "diff", false, "print the suggested fixes as a unified diff, and change nothing")
}

// linted is what linting shows of a report.
type linted struct {
	Findings []finding.Finding
	Summary  summary
}

func lintView(r *driver.Report) *linted { return &linted{r.Findings, summarise(r)} }

func (f *lintFlags) lint(cmd *cobra.Command, patterns []string) error {
	write, err := f.writer(cmd)
	if err != nil {
		return err
	}
	q, err := f.query(cmd, patterns)
	if err != nil {
		return err
	}
	result, incomplete := analyseFor(cmd, q, driver.Options{SummaryOnly: true}, lintView)
	if result == nil {
		return errors.Join(incomplete, suggestCommand(cmd, patterns))
	}

	out := cmd.OutOrStdout()
	switch {
	case f.diff:
		err = printDiff(cmd, q.Dir, result.Findings)
		out = cmd.ErrOrStderr() // the standard output stays a patch
	case f.fix && incomplete != nil:
		err = errors.New("nothing was fixed, because the result could not be checked")
	case f.fix:
		result, err = applyFixes(cmd, q, result)
	}
	writeErr := write(out, newReport(out, q, result, incomplete))
	result.Summary.print(cmd.ErrOrStderr(), q.Dir)
	if err = errors.Join(incomplete, err, writeErr); err == nil && len(result.Findings) > 0 {
		return errFindings
	}
	return err
}

// writer returns the format that the flags agree on.
func (f *lintFlags) writer(cmd *cobra.Command) (report.Format, error) {
	if f.json {
		if cmd.Flags().Changed("format") && f.format != "json" {
			return nil, fmt.Errorf("--json contradicts --format %s", f.format)
		}
		f.format = "json"
	}
	if f.diff && f.format != "text" {
		return nil, fmt.Errorf("--diff prints a patch, so it cannot print %s too", f.format)
	}
	return report.Lookup(f.format)
}

func newReport(out io.Writer, q golist.Query, result *linted, incomplete error) *report.Report {
	r := &report.Report{
		Findings: result.Findings, Rules: analyzers.Rules(), Version: version(),
		Dir: q.Dir, Checkout: q.Dir, Excerpts: isTerminal(out), Color: wantsColor(out),
	}
	if incomplete != nil {
		r.Incomplete = errors.New(describe(incomplete))
	}
	// GitHub places a finding by its path in the repository, also when a step runs in a subfolder.
	if workspace := os.Getenv("GITHUB_WORKSPACE"); workspace != "" && filepath.IsLocal(report.Relative(workspace, q.Dir)) {
		r.Checkout = workspace
	}
	return r
}

// suggestCommand explains a first pattern that is more likely a misspelt command.
func suggestCommand(root *cobra.Command, patterns []string) error {
	if len(patterns) > 0 && !strings.ContainsAny(patterns[0], "./") {
		if near := root.SuggestionsFor(patterns[0]); len(near) > 0 {
			return fmt.Errorf("did you mean the command %q?", root.Name()+" "+near[0])
		}
	}
	return nil
}
