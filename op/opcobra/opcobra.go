// Package opcobra mounts projections of operations as cobra commands, beside any commands written by hand.
//
// A command runs these steps in order:
//
//  1. Read flags, positionals, files and environment variables into the keys of the input.
//  2. If it confirms and there is no terminal to ask on, demand --yes.
//  3. Fill absent keys with the projection's defaults, then the schema's.
//  4. Check the required keys, except relaxed ones. If it confirms on a terminal, ask now.
//  5. Call MapInput.
//  6. Validate against the operation's schema.
//  7. Open the dependencies and run.
//  8. Print the rendered document, or else a table or JSON; with --json, the MCP tool's structured result; with --ndjson, events.
//
// A fault before step 7 names the option as the user spells it, and its [ExitCode] is 2.
// Commands return their errors and print none: that is left to cobra or the program, as for any other command.
package opcobra

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/internal/core"
)

// Mount adds a projection's command below parent and returns it. The leading words of its path go
// through parent's commands of those names, and Mount creates the missing ones.
//
// open is called once the input is valid. The function that it returns, which may be nil, is called after the run.
// With a nil open the operation gets the zero D.
//
// Mount panics when the projection does not bind, with an error that has the code and message that opvet
// reports. It sees the tree as it stands, so attach parent and define the ancestors' persistent flags first.
func Mount[D, In, Out any](parent *cobra.Command, p *op.Projection[D, In, Out], open func(*cobra.Command) (D, func(), error)) *cobra.Command {
	var route binding.Route[*cobra.Command]
	c, err := bind(p, func(operation string, declared binding.Projection) (site binding.Site) {
		site, route = survey(parent, operation, declared)
		return site
	})
	if err != nil {
		panic(err)
	}
	c.cmd.RunE = func(_ *cobra.Command, args []string) error { return c.run(args, open) }
	route.Attach(tree{}, c.bound.Path, c.cmd)
	record(c.cmd, p.Op().Spec().Name)
	return c.cmd
}

// Parse returns the input that the projection's command would run with, given the words after its path.
// It opens and runs nothing, so it tests a mapping alone. It accepts --yes but never asks for it, and reads
// a flag that is to be inherited as if it were the command's own. Like the command, it reads the files
// and the environment variables that the projection names.
func Parse[D, In, Out any](ctx context.Context, p *op.Projection[D, In, Out], argv ...string) (in In, err error) {
	c, err := bind(p, func(string, binding.Projection) binding.Site { return binding.Site{Open: true} })
	if err != nil {
		return in, err
	}
	c.cmd.SetOut(io.Discard)
	c.cmd.InitDefaultHelpFlag()
	if err := c.cmd.ParseFlags(argv); err != nil {
		return in, c.flagError(c.cmd, err)
	}
	if err := c.read(c.cmd.Flags().Args()); err != nil {
		return in, err
	}
	err = p.Op().Core().Invoke(ctx, &core.Surface{Name: "cli"}, func(ctx context.Context) (err error) {
		in, err = c.input(ctx, false)
		return err
	})
	return in, err
}

// ExitCode returns the exit status for the error of cobra's Execute:
//
//   - 0 for nil;
//   - 2 for a fault before the dependencies were opened, and for an unknown command or a bad flag anywhere in the tree;
//   - the status that the projection's ExitCode gave, or the Exit of a domain error;
//   - 130 for a cancelled context, as after an interrupt;
//   - otherwise 1, as after a panic.
func ExitCode(err error) int {
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[ExitStatus](err); ok {
		return failing(int(status))
	}
	switch {
	case !is[*op.Error](err) && errors.Is(err, context.Canceled):
		return 130
	case isUsage(err):
		return 2
	}
	return op.ErrorOf(err).Exit
}

// failing keeps a status within a byte, where 256 would read as success.
func failing(status int) int {
	if status < 1 || status > 255 {
		return 1
	}
	return status
}
