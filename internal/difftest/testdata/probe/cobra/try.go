// Package cobra tries a cobra program.
package cobra

import (
	"io"

	"github.com/spf13/cobra"

	"example.com/cases/probe"
	"example.com/cases/probe/pflag"
)

// Try types each command of a new tree, under each of its names.
func Try(o *probe.Outcome, build func() *cobra.Command) {
	var visit func(c *cobra.Command, path []string)
	visit = func(c *cobra.Command, path []string) {
		o.Command(path, c.Aliases)
		pflag.List(o, path, c.Flags(), false)
		pflag.List(o, path, c.PersistentFlags(), true)
		root := build()
		root.SetOut(io.Discard)
		root.SetErr(io.Discard)
		root.SetArgs(append([]string{}, path[1:]...))
		if err := root.Execute(); err != nil {
			o.Fail("%v: %v", path, err)
		}
		for _, child := range c.Commands() {
			visit(child, append(path[:len(path):len(path)], child.Name()))
		}
	}
	visit(build(), []string{"app"})
	reach(o, build())
}

// reach works on a tree of its own, since Find merges flag sets.
func reach(o *probe.Outcome, c *cobra.Command) {
	for _, child := range c.Commands() {
		for _, name := range append([]string{child.Name()}, child.Aliases...) {
			if found, _, _ := c.Find([]string{name}); found != child {
				o.Fail("%s reaches another command", name)
			}
		}
		reach(o, child)
	}
}
