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
	"github.com/opvet/opvet/internal/settings"
)

// analyseFor analyses the packages of q, with progress on a terminal, and returns a view of the report. While
// nothing changes, the view is all that is read from the cache, so each type of view must go with one value of o.
//
// If only some of the packages could be analysed, it returns both their view and an error. A command
// may show that view, but must end with the error.
func analyseFor[View any](cmd *cobra.Command, q golist.Query, o driver.Options, view func(*driver.Report) *View) (*View, error) {
	dir, _ := cache.Dir() // without one, there is no cache
	workspace, err := driver.Open(cmd.Context(), q, dir)
	if err != nil {
		return nil, err
	}
	defer workspace.Close()
	workspace.FindDocuments(o)
	return driver.Remember(workspace, func() (*View, error) {
		o.Lowering, o.Confined = func(string) { typeChecked.Add(1) }, collectLater
		if w := cmd.ErrOrStderr(); takesEscapes(w) {
			var p progress
			o.Progress = p.update
			defer p.show(w, time.Second)()
		}
		report, err := driver.Run(cmd.Context(), workspace, o)
		if report == nil {
			return nil, err
		}
		return view(report), err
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
	return q, s.Validate(analyzers.Rules())
}
