// Package goflags tries a program of go-flags.
package goflags

import (
	"errors"
	"slices"

	"github.com/jessevdk/go-flags"

	"example.com/cases/probe"
)

func options(g *flags.Group) []*flags.Option {
	all := slices.Clone(g.Options())
	for _, inner := range g.Groups() {
		all = append(all, options(inner)...)
	}
	return all
}

// Try types each command of a new parser under each of its names, and with each spelling of each of its options.
func Try(o *probe.Outcome, build func() *flags.Parser) {
	// typed parses words, and returns the command that the indexes in place lead to, and the one that the words did.
	typed := func(place []int, words []string) (meant, reached *flags.Command) {
		parser := build()
		_, err := parser.ParseArgs(words)
		if fault := new(flags.Error); errors.As(err, &fault) && fault.Type != flags.ErrCommandRequired && fault.Type != flags.ErrRequired {
			o.Fail("%v: %.80v", words, err)
		}
		meant, reached = parser.Command, parser.Command
		for _, i := range place {
			meant = meant.Commands()[i]
		}
		for reached.Active != nil {
			reached = reached.Active
		}
		return meant, reached
	}
	var visit func(c *flags.Command, path []string, place []int)
	visit = func(c *flags.Command, path []string, place []int) {
		o.Command(path, c.Aliases)
		for i, f := range options(c.Group) {
			kind, spellings := probe.Kind(f.Value()), []string{f.LongNameWithNamespace()}
			value := map[string]string{"bool": "", "duration": "=1s"}
			if _, special := value[kind]; !special {
				value[kind] = "=1"
			}
			words := []string{"--" + spellings[0] + value[kind]}
			if f.ShortName != 0 {
				spellings, words = append(spellings, string(f.ShortName)), append(words, "-"+string(f.ShortName)+value[kind])
			}
			o.Flag(path, spellings, kind, f.Description, true)
			for _, word := range words {
				if meant, _ := typed(place, append(slices.Clone(path[1:]), word)); !options(meant.Group)[i].IsSet() {
					o.Fail("%v %s sets another option", path, word)
				}
			}
		}
		for _, a := range c.Args() {
			kind, required := "string", c.ArgsRequired
			if a.Name == "Rest" {
				kind, required = "stringSlice", a.Required > 0
			}
			o.Argument(path, a.Name, kind, required)
		}
		for i, child := range c.Commands() {
			place := append(slices.Clip(place), i)
			for _, name := range append([]string{child.Name}, child.Aliases...) {
				if meant, reached := typed(place, append(slices.Clone(path[1:]), name)); meant != reached {
					o.Fail("%s reaches another command", name)
				}
			}
			visit(child, append(slices.Clip(path), child.Name), place)
		}
	}
	typed(nil, nil)
	visit(build().Command, []string{"app"}, nil)
}
