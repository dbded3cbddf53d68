// Package urfave1 tries a program of urfave/cli v1.
package urfave1

import (
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/urfave/cli"

	"example.com/cases/probe"
)

// Try types each command of a new tree.
func Try(o *probe.Outcome, build func() *cli.App) {
	var visit func(c cli.Command, path []string)
	visit = func(c cli.Command, path []string) {
		o.Command(path, c.Names()[1:])
		for _, f := range c.Flags {
			kind := "bool"
			if value := reflect.Indirect(reflect.ValueOf(f)).FieldByName("Value"); value.IsValid() {
				kind = probe.Kind(value.Interface())
			}
			o.Flag(path, strings.Split(strings.ReplaceAll(f.GetName(), " ", ""), ","), kind, f.(cli.DocGenerationFlag).GetUsage(), false)
		}
		app := build()
		app.Writer, app.ErrWriter = io.Discard, io.Discard
		app.ExitErrHandler = func(*cli.Context, error) {}
		if err := app.Run(path); err != nil {
			o.Fail("%v: %v", path, err)
		}
		for i, child := range c.Subcommands {
			for _, name := range child.Names() {
				if slices.IndexFunc(c.Subcommands, func(other cli.Command) bool { return other.HasName(name) }) != i {
					o.Fail("%s reaches another command", name)
				}
			}
			visit(child, append(slices.Clip(path), child.Name))
		}
	}
	app := build()
	visit(cli.Command{Flags: app.Flags, Subcommands: app.Commands}, []string{app.Name})
}
