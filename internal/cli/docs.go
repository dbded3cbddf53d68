package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/internal/driver"
	"github.com/opvet/opvet/internal/output/fix"
	"github.com/opvet/opvet/internal/output/report"
	"github.com/opvet/opvet/internal/settings"
)

func newDocsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "docs",
		Short: "Rewrite the generated sections of the module's Markdown",
		Long: "Rewrite the generated sections of the module's Markdown.\n\n" +
			"A section lies between `<!-- opvet:tools -->` or `<!-- opvet:commands -->` and `<!-- /opvet -->`. " +
			"The opening marker may name a program, and for commands a command of it. Linting reports a section that is stale.",
		Args: wholeModule("the sections are"),
		RunE: func(cmd *cobra.Command, _ []string) error { return writeDocs(cmd) },
	}
}

func writeDocs(cmd *cobra.Command) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	s, err := settings.Find(dir)
	if err != nil {
		return err
	}
	q := driver.Query{Dir: dir}
	if s.Root != "" {
		q.Dir = s.Root
	}
	type view struct{ Files []driver.Generated }
	result, err := analyseFor(cmd, inManifestBuild(q, s), driver.Options{Sections: true, SummaryOnly: true}, func(r *driver.Report) *view { return &view{r.Generated} })
	if err != nil {
		return err
	}
	if len(result.Files) == 0 {
		return errors.New("no Markdown file has a section to write; mark one with <!-- opvet:tools --> or <!-- opvet:commands -->, and <!-- /opvet -->")
	}
	var changes []fix.Change
	var faults []error
	for _, file := range result.Files {
		name := report.Relative(dir, file.File)
		for _, f := range file.Faults {
			faults = append(faults, fmt.Errorf("%s:%d: %s", name, f.Line, f.Message))
		}
		if change := (fix.Change{File: file.File, Before: file.Before, After: file.After}); file.After != file.Before {
			if changes = append(changes, change); change.Writable() != nil {
				faults = append(faults, fmt.Errorf("%s: %w", name, change.Writable()))
			}
		}
		if file.Unknown > 0 {
			fmt.Fprintf(cmd.ErrOrStderr(), "%s lacks %s that opvet cannot work out; opvet inspect shows them, and the setting passthrough sees through a translator\n",
				report.Printable(name), count(file.Unknown, "part"))
		}
	}
	if len(faults) > 0 {
		return errors.Join(append(faults, errors.New("nothing was written"))...)
	}
	for _, change := range changes {
		if err := change.Write(); err != nil {
			return err
		}
		fmt.Fprintln(cmd.ErrOrStderr(), "wrote", report.Printable(report.Relative(dir, change.File)))
	}
	if len(changes) == 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "up to date:", count(len(result.Files), "file"))
	}
	return nil
}
