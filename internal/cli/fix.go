package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/internal/driver"
	"github.com/opvet/opvet/internal/driver/golist"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/output/fix"
	"github.com/opvet/opvet/internal/output/report"
)

// fixRounds bounds how often fixes are applied. A later round takes those that overlapped in an earlier one.
const fixRounds = 3

// applyFixes fixes what it can, and returns the report on the code as it then stands.
// It undoes a round after which the code no longer loads.
func applyFixes(cmd *cobra.Command, q golist.Query, result *driver.Report) (*driver.Report, error) {
	for range fixRounds {
		changes, err := fix.Plan(result.Findings)
		if err != nil || len(changes) == 0 {
			return result, err
		}
		for i, change := range changes {
			if err := change.Write(); err != nil {
				return result, errors.Join(err, undo(changes[:i]))
			}
		}
		after, err := analyse(cmd, q)
		if err != nil {
			return result, errors.Join(fmt.Errorf("the fixes were undone, because with them the code does not load:\n%w", err), undo(changes))
		}
		for _, change := range changes {
			fmt.Fprintln(cmd.ErrOrStderr(), "fixed", report.Printable(report.Relative(q.Dir, change.File)))
		}
		result = after
	}
	return result, nil
}

func undo(changes []fix.Change) error {
	var errs []error
	for _, change := range changes {
		errs = append(errs, change.Inverse().Write())
	}
	return errors.Join(errs...)
}

func printDiff(w io.Writer, dir string, findings []finding.Finding) error {
	changes, err := fix.Plan(findings)
	for _, change := range changes {
		if _, err := io.WriteString(w, change.Diff(report.Relative(dir, change.File))); err != nil {
			return err
		}
	}
	return err
}
