package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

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
func applyFixes(cmd *cobra.Command, q golist.Query, result *linted) (*linted, error) {
	refused := map[string]bool{}
	for range fixRounds {
		changes, err := fix.Plan(result.Findings)
		changes = slices.DeleteFunc(changes, func(change fix.Change) bool {
			why := change.Writable()
			if why != nil && !refused[change.File] {
				refused[change.File] = true
				fmt.Fprintf(cmd.ErrOrStderr(), "not fixed: %s: %v\n", report.Printable(report.Relative(q.Dir, change.File)), why)
			}
			return why != nil
		})
		if err != nil || len(changes) == 0 {
			return result, err
		}
		for i, change := range changes {
			if err := change.Write(); err != nil {
				return result, errors.Join(err, undo(changes[:i]))
			}
		}
		after, err := analyseFor(cmd, q, driver.Options{SummaryOnly: true}, lintView)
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

// printDiff prints the fixes as a patch. patch and git apply take no symbolic link and no name with
// "..", so it names the real files, from dir or else from the nearest folder above it that holds them all.
func printDiff(cmd *cobra.Command, dir string, findings []finding.Finding) error {
	changes, err := fix.Plan(findings)
	if err != nil {
		return err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return err
	}
	base := dir
	for i := range changes {
		if changes[i].File, err = filepath.EvalSymlinks(changes[i].File); err != nil {
			return err
		}
		for !filepath.IsLocal(report.Relative(base, changes[i].File)) && base != filepath.Dir(base) {
			base = filepath.Dir(base)
		}
	}
	if base != dir {
		fmt.Fprintln(cmd.ErrOrStderr(), "apply this patch in the folder", report.Printable(report.Relative(dir, base)))
	}
	for _, change := range changes {
		if _, err := io.WriteString(cmd.OutOrStdout(), change.Diff(report.Relative(base, change.File))); err != nil {
			return err
		}
	}
	return nil
}
