// Package urfave2 tries a program of urfave/cli v2.
package urfave2

import (
	"io"
	"reflect"
	"slices"

	"github.com/urfave/cli/v2"

	"example.com/cases/probe"
)

// Try types each command of a new tree.
func Try(o *probe.Outcome, build func() *cli.App) {
	var visit func(c *cli.Command, path []string)
	visit = func(c *cli.Command, path []string) {
		o.Command(path, c.Aliases)
		for _, f := range c.Flags {
			value := reflect.ValueOf(f).Elem().FieldByName("Value").Interface()
			o.Flag(path, f.Names(), probe.Kind(value), f.(cli.DocGenerationFlag).GetUsage(), false)
		}
		app := build()
		app.Writer, app.ErrWriter = io.Discard, io.Discard
		app.ExitErrHandler = func(*cli.Context, error) {}
		if err := app.Run(path); err != nil {
			o.Fail("%v: %v", path, err)
		}
		for _, child := range c.Subcommands {
			for _, name := range child.Names() {
				if (&cli.App{Commands: c.Subcommands}).Command(name) != child {
					o.Fail("%s reaches another command", name)
				}
			}
			visit(child, append(slices.Clip(path), child.Name))
		}
	}
	app := build()
	visit(&cli.Command{Flags: app.Flags, Subcommands: app.Commands}, []string{app.Name})
}
