package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/internal/driver"
	"github.com/opvet/opvet/internal/output/inspect"
)

func newInspectCommand() *cobra.Command {
	var load loadFlags
	var format string
	formats := strings.Join(slices.Sorted(maps.Keys(inspect.Formats)), ", ")
	cmd := &cobra.Command{
		Use:   "inspect [packages]",
		Short: "List the operations, commands and flags, and what stayed unknown",
		RunE: func(cmd *cobra.Command, patterns []string) error {
			write := inspect.Formats[format]
			if write == nil {
				return fmt.Errorf("unknown format %q; the formats are %s", format, formats)
			}
			q, err := load.query(cmd, patterns)
			if err != nil {
				return err
			}
			result, incomplete := analyseFor(cmd, q, driver.Options{}, func(r *driver.Report) *driver.Report {
				r.Drafts = nil
				return r
			})
			if result == nil {
				return incomplete
			}
			page := inspect.NewPage(result.Surface, result.Findings, q.Dir)
			if incomplete != nil {
				page.Incomplete = describe(incomplete)
			}
			err = write(cmd.OutOrStdout(), page)
			for _, note := range result.Untested {
				fmt.Fprintln(cmd.ErrOrStderr(), note)
			}
			summarise(result).print(cmd.ErrOrStderr(), q.Dir)
			return errors.Join(incomplete, err)
		},
	}
	load.register(cmd)
	cmd.Flags().StringVar(&format, "format", "text", "output `format`: "+formats)
	return cmd
}
