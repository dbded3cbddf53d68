// Package urfave3 tries a program of urfave/cli v3.
package urfave3

import (
	"context"
	"io"
	"slices"

	"github.com/urfave/cli/v3"

	"example.com/cases/probe"
)

// Try types each command, alone and with each spelling of each flag that it should accept.
func Try(o *probe.Outcome, build func() *cli.Command) { visit(o, build, nil) }

// descend returns the commands on the way to the one that indexes lead to, and their names.
func descend(root *cli.Command, indexes []int) (chain []*cli.Command, path []string) {
	chain, path = []*cli.Command{root}, []string{root.Name}
	for _, i := range indexes {
		root = root.Commands[i]
		chain, path = append(chain, root), append(path, root.Name)
	}
	return chain, path
}

func visit(o *probe.Outcome, build func() *cli.Command, indexes []int) {
	chain, path := descend(build(), indexes)
	c := chain[len(chain)-1]
	o.Command(path, c.Aliases)
	run(o, build, indexes, func([]*cli.Command) cli.Flag { return nil }, "")
	var nearer []string
	for level, owner := range slices.Backward(chain) {
		var names []string
		for i, f := range owner.Flags {
			inherited, kind := !f.(cli.LocalFlag).IsLocal(), probe.Kind(f.Get())
			if owner == c {
				o.Flag(path, f.Names(), kind, f.(cli.DocGenerationFlag).GetUsage(), inherited)
			}
			if names = append(names, f.Names()[0]); owner != c && !inherited || slices.Contains(nearer, f.Names()[0]) {
				continue
			}
			for _, spelling := range f.Names() {
				run(o, build, indexes, func(chain []*cli.Command) cli.Flag { return chain[level].Flags[i] }, probe.Typed(spelling, kind))
			}
		}
		nearer = append(nearer, names...)
	}
	for i, child := range c.Commands {
		for _, name := range child.Names() {
			if c.Command(name) != child {
				o.Fail("%s reaches another command", name)
			}
		}
		visit(o, build, append(slices.Clip(indexes), i))
	}
}

// run types a command of a new tree. The argument, if there is one, should set the flag.
func run(o *probe.Outcome, build func() *cli.Command, indexes []int, flag func([]*cli.Command) cli.Flag, argument string) {
	root := build()
	root.Writer, root.ErrWriter = io.Discard, io.Discard
	chain, args := descend(root, indexes)
	if argument != "" {
		args = append(args, argument)
	}
	c, f, ran := chain[len(chain)-1], flag(chain), false
	action := c.Action
	c.Action = func(ctx context.Context, c *cli.Command) error {
		ran = true
		return action(ctx, c)
	}
	if err := root.Run(context.Background(), args); err != nil || !ran || f != nil && !f.IsSet() {
		o.Fail("%v: ran=%t, error %v", args, ran, err)
	}
}
