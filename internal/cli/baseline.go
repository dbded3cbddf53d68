package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/internal/baseline"
	"github.com/opvet/opvet/internal/driver"
	"github.com/opvet/opvet/internal/output/report"
	"github.com/opvet/opvet/internal/settings"
)

func newBaselineCommand() *cobra.Command {
	var load loadFlags
	cmd := &cobra.Command{
		Use:   "baseline",
		Short: "Record today's findings, so that only new ones are reported",
		Long: `Record today's findings, so that only new ones are reported.

It analyses the whole module, or every module of the workspace, and writes ` + settings.BaselineName + `
beside go.mod. Check that file in. Run this again to drop the entries that no longer match.`,
		Args: wholeModule("a baseline is"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			q, err := load.query(cmd, []string{"work"})
			if err != nil {
				return err
			}
			type view struct{ Modules []driver.Module }
			result, err := analyseFor(cmd, q, driver.Options{Rebaseline: true, SummaryOnly: true}, func(r *driver.Report) *view { return &view{r.Modules} })
			if err != nil {
				return errors.Join(err, errors.New("no baseline was written, because it would lack the findings of that code"))
			}
			for _, m := range result.Modules {
				if _, err := os.Stat(baseline.File(m.Root)); err != nil && len(m.Current) == 0 && len(result.Modules) > 1 {
					continue // most modules of a workspace need none
				}
				if err := baseline.Write(m.Root, m.Current); err != nil {
					return err
				}
				fmt.Fprintf(cmd.OutOrStdout(), "wrote %s: %s, %d dropped\n",
					report.Printable(report.Relative(q.Dir, baseline.File(m.Root))), count(len(m.Current), "finding"), len(m.Stale))
			}
			return nil
		},
	}
	load.register(cmd)
	return cmd
}

// printStale names the entries of a baseline that no longer match a finding.
func printStale(w io.Writer, dir string, m driver.Module) {
	file := report.Relative(dir, baseline.File(m.Root))
	for _, e := range m.Stale {
		fmt.Fprintln(w, report.Printable(fmt.Sprintf("%s: no longer found: %s: %s %s", file, e.File, e.Code, e.Message)))
	}
	if len(m.Stale) > 0 {
		fmt.Fprintln(w, report.Printable(file)+": to drop what is no longer found, run: opvet baseline")
	}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// wholeModule checks the arguments of a command that takes no packages. It lets ./... pass, which people type from habit.
func wholeModule(subject string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) > 1 || len(args) == 1 && args[0] != "./..." {
			return errors.New(subject + " of the whole module, so name no packages")
		}
		return nil
	}
}
