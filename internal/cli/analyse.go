package cli

import (
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/analyzers"
	"github.com/opvet/opvet/internal/driver"
	"github.com/opvet/opvet/internal/driver/cache"
	"github.com/opvet/opvet/internal/driver/golist"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/settings"
)

var stages = driver.Stages[analyzers.Unit, analyzers.Code, analyzers.Settled, analyzers.Result]{
	Wanted:  analyzers.Wanted,
	Shallow: library.Modelled,
	Lower: func(src driver.Source, imports []*analyzers.Code) *analyzers.Unit {
		typeChecked.Add(1)
		return analyzers.Lower(src, imports)
	},
	Holds:    analyzers.Holds,
	Link:     analyzers.Link,
	Validate: func(s *settings.Settings) error { return s.Validate(analyzers.Rules()) },
}

// analyse loads and analyses the packages of q, with progress on a terminal.
//
// If only some of them could be analysed, it returns both their report and an error. A command
// may show that report, but must end with the error.
func analyse(cmd *cobra.Command, q golist.Query) (*analyzers.Report, error) {
	return analyseFor(cmd, q, analyzers.Checker{}, func(report *analyzers.Report) *analyzers.Report { return report })
}

// analyseFor is analyse for a command that needs only a view of the report. While nothing changes,
// the view is all that is read from the cache, so each type of view must go with one checker.
func analyseFor[View any](cmd *cobra.Command, q golist.Query, checker analyzers.Checker, view func(*analyzers.Report) *View) (*View, error) {
	dir, _ := cache.Dir() // without one, there is no cache
	workspace, err := driver.Open(cmd.Context(), q, dir)
	if err != nil {
		return nil, err
	}
	defer workspace.Close()
	return driver.Remember(workspace, func() (*View, error) {
		stages := stages
		stages.Check = checker.Check
		if w := cmd.ErrOrStderr(); takesEscapes(w) {
			var p progress
			stages.Progress = p.update
			defer p.show(w, time.Second)()
		}
		outcome, err := driver.Run(cmd.Context(), workspace, stages)
		if err != nil {
			return nil, err
		}
		coverage := analyzers.Coverage{WholeModule: outcome.WholeModule, Elsewhere: outcome.Elsewhere}
		return view(analyzers.Merge(outcome.Results, coverage)), outcome.Incomplete
	})
}

// loadFlags are the flags that choose which files of a package are read.
type loadFlags struct {
	tags  string
	tests bool
}

func (f *loadFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.tags, "tags", "", "build `tags`, separated by commas")
	cmd.Flags().BoolVar(&f.tests, "tests", false, "also analyse _test.go files")
}

// query combines the patterns with the flags and, where those are silent, the working folder's settings.
func (f *loadFlags) query(cmd *cobra.Command, patterns []string) (golist.Query, error) {
	dir, err := os.Getwd()
	if err != nil {
		return golist.Query{}, err
	}
	s, err := settings.Find(dir)
	if err != nil {
		return golist.Query{}, err
	}
	q := golist.Query{Dir: dir, Patterns: patterns, Tags: strings.Fields(strings.ReplaceAll(f.tags, ",", " ")), Tests: s.Tests}
	if cmd.Flags().Changed("tests") {
		q.Tests = f.tests
	}
	return q, stages.Validate(s)
}
