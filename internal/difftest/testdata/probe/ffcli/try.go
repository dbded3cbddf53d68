// Package ffcli tries a program of ff's ffcli.
package ffcli

import (
	"errors"
	"flag"
	"slices"

	"github.com/peterbourgon/ff/v3/ffcli"

	"example.com/cases/probe"
)

// Try parses each command of a new tree. None has an Exec, so the error names the one that was reached.
func Try(o *probe.Outcome, build func() *ffcli.Command) {
	var visit func(path []string, place []int)
	visit = func(path []string, place []int) {
		c := build()
		var reached ffcli.NoExecError
		if err := c.Parse(path[1:]); !errors.As(err, &reached) {
			o.Fail("%v: %v", path, err)
		}
		for _, i := range place {
			c = c.Subcommands[i]
		}
		if reached.Command != c {
			o.Fail("%v reaches another command", path)
		}
		o.Command(path, nil)
		c.FlagSet.VisitAll(func(f *flag.Flag) {
			o.Flag(path, []string{f.Name}, probe.Kind(f.Value.(flag.Getter).Get()), f.Usage, false)
		})
		for i, child := range c.Subcommands {
			visit(append(slices.Clip(path), child.Name), append(slices.Clip(place), i))
		}
	}
	visit([]string{build().Name}, nil)
}
