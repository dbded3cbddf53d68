package opcobra

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/internal/core"
)

// command is a bound projection with its cobra command.
type command[D, In, Out any] struct {
	*op.Projection[D, In, Out]
	*line
}

// bind builds a projection's command, not yet attached, for the site that locate describes.
func bind[D, In, Out any](p *op.Projection[D, In, Out], locate func(string, binding.Projection) binding.Site) (*command[D, In, Out], error) {
	if p == nil || p.Op() == nil {
		return nil, errors.New("OP101 the projection has a nil operation")
	}
	spec, declared := p.Op().Spec(), p.Command()
	input, err := p.Op().Core().Input()
	if err != nil {
		return nil, err
	}
	data, err := dataOf(spec.Name, declared)
	if err != nil {
		return nil, err
	}
	site := locate(spec.Name, data)
	bound, refusals := binding.Bind(binding.Contract{Operation: spec.Name, ReadOnly: spec.MCP.ReadOnly, Input: input}, data, site)
	if refusals != nil {
		return nil, refusals
	}
	description, summary := binding.Describe(declared.Description, spec.Description, spec.MCP.Title)
	cmd := &cobra.Command{
		Use:        bound.UseLine(),
		Aliases:    declared.Aliases,
		Short:      summary,
		Long:       longHelp(description, bound, spec.Errors),
		Example:    binding.Example(declared.Examples),
		Hidden:     declared.Hidden,
		Deprecated: declared.Deprecated,
		GroupID:    declared.Group,
	}
	l := newLine(cmd, bound, input, !site.Open)
	cmd.Args, cmd.ValidArgsFunction = l.args, l.complete
	cmd.SetFlagErrorFunc(l.flagError)
	return &command[D, In, Out]{p, l}, nil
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
			Optional: f.Optional, Split: f.Split, Parse: f.Parse != nil, Inherit: f.Inherit, Env: f.Env, File: f.File,
		})
	}
	return p, nil
}

// run is the command's RunE.
func (c *command[D, In, Out]) run(args []string, open func(*cobra.Command) (D, func(), error)) error {
	defer c.reset()
	if !c.done { // the program has replaced Args
		if err := c.read(args); err != nil {
			return err
		}
	}
	out := printer{c.cmd.OutOrStdout(), c.cmd.ErrOrStderr(), c.isSet("json"), c.isSet("ndjson")}
	if out.json && out.ndjson {
		return usagef("--json and --ndjson cannot be used together")
	}
	var text []byte
	var status int
	surface := &core.Surface{Name: "cli", Send: out.line, Stderr: out.stderr}
	err := c.Op().Core().Invoke(cmp.Or(c.cmd.Context(), context.Background()), surface, func(ctx context.Context) error {
		result, err := c.execute(ctx, open)
		if err != nil {
			return err
		}
		if exitCode := c.Command().ExitCode; exitCode != nil {
			status = exitCode(result.Value)
		}
		text, err = format(out, &result)
		return err
	})
	if err == nil {
		_, err = out.stdout.Write(text)
	}
	switch {
	case err != nil:
		if !isUsage(err) { // as after a panic in MapInput
			c.silence(&c.cmd.SilenceUsage)
		}
		out.failure(err)
		return core.Coded(err, op.ErrorOf(err).Code)
	case status != 0:
		c.silence(&c.cmd.SilenceErrors)
		return ExitStatus(status)
	}
	return nil
}

func (c *command[D, In, Out]) execute(ctx context.Context, open func(*cobra.Command) (D, func(), error)) (result core.Result[Out], err error) {
	in, err := c.input(ctx, c.bound.Confirm && !c.isSet("yes"))
	if err != nil {
		return result, err
	}
	c.silence(&c.cmd.SilenceUsage) // from here on, a failure is not about how the command was typed
	var deps D
	if open != nil {
		var done func()
		if deps, done, err = open(c.cmd); err != nil {
			return result, core.Checked(err)
		}
		if done != nil {
			defer done()
		}
	}
	return c.Op().Core().Run(ctx, deps, in)
}
