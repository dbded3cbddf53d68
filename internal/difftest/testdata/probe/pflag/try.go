// Package pflag tries a flag set of pflag.
package pflag

import (
	"github.com/spf13/pflag"

	"example.com/cases/probe"
)

// Try builds the set, which is where it panics.
func Try(o *probe.Outcome, build func() *pflag.FlagSet) {
	set := build()
	o.Command([]string{"app"}, nil)
	List(o, []string{"app"}, set, false)
}

// List records the flags of a set.
func List(o *probe.Outcome, path []string, set *pflag.FlagSet, inherited bool) {
	set.VisitAll(func(f *pflag.Flag) {
		o.Flag(path, []string{f.Name, f.Shorthand}, f.Value.Type(), f.Usage, inherited)
	})
}
