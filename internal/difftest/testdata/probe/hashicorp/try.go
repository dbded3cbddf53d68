// Package hashicorp tries a program of hashicorp/cli.
package hashicorp

import (
	"flag"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/cli"

	"example.com/cases/probe"
)

// Try types each key of the map and each of its beginnings, and looks at the set that the command has parsed.
func Try(o *probe.Outcome, build func() *cli.CLI) {
	keys := []string{""}
	for key := range build().Commands {
		for words := strings.Fields(key); len(words) > 0; words = words[:len(words)-1] {
			keys = append(keys, strings.Join(words, " "))
		}
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		c := build()
		c.Args, c.Autocomplete, c.HelpWriter = strings.Fields(key), false, io.Discard
		var ran cli.Command
		if factory := c.Commands[key]; factory != nil {
			c.Commands[key] = func() (_ cli.Command, err error) {
				ran, err = factory()
				return ran, err
			}
		}
		if _, err := c.Run(); err != nil || c.Subcommand() != key {
			o.Fail("%q reaches %q: %v", key, c.Subcommand(), err)
		}
		path := append([]string{c.Name}, c.Args...)
		if o.Command(path, nil); ran != nil {
			reflect.ValueOf(ran).Elem().FieldByName("Parsed").Interface().(*flag.FlagSet).VisitAll(func(f *flag.Flag) {
				o.Flag(path, []string{f.Name}, probe.Kind(f.Value.(flag.Getter).Get()), f.Usage, false)
			})
		}
	}
}
