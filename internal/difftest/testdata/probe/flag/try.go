// Package flag tries a flag set of the standard library.
package flag

import (
	"flag"

	"example.com/cases/probe"
)

// Try builds the set, which is where it panics.
func Try(o *probe.Outcome, build func() *flag.FlagSet) {
	set := build()
	path := []string{set.Name()}
	o.Command(path, nil)
	set.VisitAll(func(f *flag.Flag) {
		o.Flag(path, []string{f.Name}, probe.Kind(f.Value.(flag.Getter).Get()), f.Usage, false)
	})
}
