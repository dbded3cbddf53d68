// Package ff4 tries a program of ff v4.
package ff4

import (
	"reflect"
	"slices"
	"strings"

	"github.com/peterbourgon/ff/v4"

	"example.com/cases/probe"
)

var kinds = strings.NewReplacer("*ffval.Value[time.Duration]", "duration", "*ffval.List[string]", "stringSlice", "*ffval.Value[", "", "]", "")

// Try parses each command of a new tree.
func Try(o *probe.Outcome, build func() *ff.Command) {
	var visit func(path []string, place []int)
	visit = func(path []string, place []int) {
		c := build()
		if err := c.Parse(path[1:]); err != nil {
			o.Fail("%v: %v", path, err)
		}
		reached := c.GetSelected()
		for _, i := range place {
			c = c.Subcommands[i]
		}
		if reached != c {
			o.Fail("%v reaches another command", path)
		}
		o.Command(path, nil)
		_ = c.Flags.WalkFlags(func(f ff.Flag) error {
			long, _ := f.GetLongName()
			spellings := []string{long}
			if short, ok := f.GetShortName(); ok {
				spellings = append(spellings, string(short))
			}
			o.Flag(path, spellings, kinds.Replace(reflect.ValueOf(f).Elem().FieldByName("flagValue").Elem().Type().String()), f.GetUsage(), false)
			return nil
		})
		for i, child := range c.Subcommands {
			visit(append(slices.Clip(path), child.Name), append(slices.Clip(place), i))
		}
	}
	visit([]string{build().Name}, nil)
}
