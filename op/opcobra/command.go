package opcobra

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/internal/opspec/shape"
	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/internal/core"
	"github.com/opvet/opvet/op/internal/failure"
)

// command is a bound projection with its cobra command.
type command[D, In, Out any] struct {
	*op.Projection[D, In, Out]
	shape *shape.Shape // of the input
	bound *binding.Command
	cmd   *cobra.Command
	line  *line
}

// bind builds a projection's command, not yet attached, for the site that locate describes.
func bind[D, In, Out any](p *op.Projection[D, In, Out], locate func(string, binding.Projection) binding.Site) (*command[D, In, Out], error) {
	if p == nil || p.Op() == nil {
		return nil, errors.New("OP101 the projection has a nil operation")
	}
	spec, declared := p.Op().Spec(), p.Command()
	input, err := p.Op().Core().InputShape()
	if err != nil {
		return nil, err
	}
	data, err := dataOf(spec.Name, declared)
	if err != nil {
		return nil, err
	}
	site := locate(spec.Name, data)
	bound, faults := binding.Bind(binding.Contract{Operation: spec.Name, ReadOnly: spec.MCP.ReadOnly, Input: input}, data, site)
	if faults != nil {
		return nil, faults
	}
	description := strings.TrimSpace(cmp.Or(declared.Description, spec.Description, spec.MCP.Title))
	summary, _, _ := strings.Cut(description, "\n")
	cmd := &cobra.Command{
		Use:     useLine(bound),
		Aliases: declared.Aliases,
		Short:   summary,
		Long:    longHelp(description, bound, spec.Errors),
	}
	c := &command[D, In, Out]{p, input, bound, cmd, newLine(cmd, bound, !site.Open)}
	cmd.Args = c.args
	cmd.ValidArgsFunction = c.line.complete
	cmd.SetFlagErrorFunc(c.flagError)
	return c, nil
}

func dataOf[In, Out any](operation string, c op.Command[In, Out]) (binding.Projection, error) {
	p := binding.Projection{
		Path: c.Path, Aliases: c.Aliases, Positionals: c.Positionals,
		Flags: make([]binding.Flag, 0, len(c.Flags)), Confirm: binding.Confirm(c.Confirm), MapInput: c.MapInput != nil,
	}
	for key, f := range c.Flags {
		value, err := core.ValueOf(f.Default)
		if err != nil {
			return p, fmt.Errorf("OP201 the default of key %q of operation %q has no JSON form: %w", key, operation, err)
		}
		p.Flags = append(p.Flags, binding.Flag{
			Key: key, Name: f.Name, Short: f.Short, Description: f.Description, Aliases: f.Aliases, Default: value,
			Optional: f.Optional, Split: f.Split, Parse: f.Parse != nil, Inherit: f.Inherit,
		})
	}
	return p, nil
}

// args finishes reading the line before the program's PersistentPreRun hooks look at its flags.
func (c *command[D, In, Out]) args(_ *cobra.Command, args []string) error {
	err := c.line.read(args)
	if err != nil {
		c.line.reset()
	}
	return err
}

// flagError leaves the last word to the program's own handler, if it has one.
func (c *command[D, In, Out]) flagError(cmd *cobra.Command, err error) error {
	c.line.reset()
	c.line.unsilence()
	err = reword(err, len(c.bound.Positionals) > 0)
	if c.cmd.HasParent() {
		if err = c.cmd.Parent().FlagErrorFunc()(cmd, err); err != nil && !isUsage(err) {
			return usageError{err}
		}
	}
	return err
}

func (c *command[D, In, Out]) begin(ctx context.Context, send func(string) error) (context.Context, func()) {
	return core.Begin(ctx, "cli", c.Op().Spec().Name, send)
}

func (c *command[D, In, Out]) run(args []string, open func(*cobra.Command) (D, func(), error)) error {
	defer c.line.reset()
	if !c.line.done { // the program has replaced Args
		if err := c.line.read(args); err != nil {
			return err
		}
	}
	out := printer{c.cmd.OutOrStdout(), c.cmd.ErrOrStderr(), c.line.isSet("json"), c.line.isSet("ndjson")}
	if out.json && out.ndjson {
		return usagef("--json and --ndjson cannot be used together")
	}
	result, err := c.execute(out, open)
	if err == nil {
		err = printResult(out, &result)
	}
	if err != nil {
		out.failure(err)
		return failure.Coded(err)
	}
	if exit := c.Command().ExitCode; exit != nil {
		if status := exit(result.Value); status != 0 {
			c.line.silence(&c.cmd.SilenceErrors)
			return ExitStatus(status)
		}
	}
	return nil
}

func (c *command[D, In, Out]) execute(out printer, open func(*cobra.Command) (D, func(), error)) (result core.Result[Out], err error) {
	ctx, end := c.begin(cmp.Or(c.cmd.Context(), context.Background()), out.line)
	defer end()
	in, err := c.input(ctx, c.bound.Confirm && !c.line.isSet("yes"))
	if err != nil {
		return result, err
	}
	c.line.silence(&c.cmd.SilenceUsage) // from here on, a failure is not about how the command was typed
	var deps D
	if open != nil {
		var done func()
		if deps, done, err = open(c.cmd); err != nil {
			return result, err
		}
		if done != nil {
			defer done()
		}
	}
	return c.Op().Core().Run(ctx, deps, in)
}
