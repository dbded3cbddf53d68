package manifest

import (
	"path"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/manifest"
	"github.com/opvet/opvet/model"
)

func (b *builder) commands() {
	line := b.CommandLine()
	if line.Incomplete {
		b.out.Unresolved = append(b.out.Unresolved, manifest.MoreCommands)
	}
	roots := slices.DeleteFunc(slices.Clone(line.Roots), func(n *model.Node) bool { return !n.InProgram })
	for _, root := range roots {
		out := b.command(root)
		// Of several flag sets, each is taken for a subcommand of its name. That is a convention, which nothing proves.
		if root.Standalone && len(roots) > 1 && root.Name.Text != path.Base(b.Program.Pkg.Path) {
			out.Path, out.Unresolved = []string{root.Name.Text}, append(out.Unresolved, "/path")
		}
		b.add(root, out)
	}
}

// add lists the command n as out, and all the commands below it.
func (b *builder) add(n *model.Node, out manifest.Command) {
	declared := n.Name.Place
	if !declared.At.Valid() {
		declared = n.Place
	}
	b.out.Commands = append(b.out.Commands, out)
	b.declare(manifest.MoreCommands, strings.Join(out.Path, " "), declared)
	for _, flag := range n.Flags {
		b.declare(manifest.MoreOptions, optionName(out.Path, flag.Key), flag.Name.Place)
	}
	for _, sub := range n.Subcommands {
		if sub.Name.Text != "" { // nobody can type an empty name
			b.add(sub, b.command(sub))
		}
	}
}

func (b *builder) command(n *model.Node) manifest.Command {
	out := manifest.Command{Path: n.Words}
	unresolved := func(pointer string, unknown bool) {
		if unknown {
			out.Unresolved = append(out.Unresolved, pointer)
		}
	}
	unresolved(manifest.Conditional, n.Conditional)
	unresolved("/aliases", n.MoreAliases)
	unresolved(manifest.MoreOptions, len(n.MoreFlags) > 0)
	unresolved(manifest.MoreSubcommands, len(n.MoreCommands) > 0)
	out.Description = text(n.Summary, "/description", &out.Unresolved)
	for _, alias := range n.Aliases {
		out.Aliases = append(out.Aliases, alias.Text)
	}
	describeContract(&out, n)
	b.projection(&out, n.Mount)
	placed := true // while every argument before this one is certain
	for i, argument := range n.Arguments {
		unresolved(manifest.MoreOptions, !argument.Name.Known)
		if argument.Name.Known {
			o := option(argument)
			if o.Positional = &i; !placed {
				o.Unresolved = append(o.Unresolved, "/positional")
			}
			out.Options = append(out.Options, o)
		}
		placed = placed && argument.Name.Known && !argument.Conditional
	}
	for _, flag := range n.Flags {
		out.Options = append(out.Options, option(flag))
	}
	return out
}

// describeContract fills in what a command promises besides its names and options.
func describeContract(out *manifest.Command, n *model.Node) {
	unresolved := &out.Unresolved
	out.Usage, out.Deprecated = text(n.Usage, "/usage", unresolved), text(n.Deprecated, "/deprecated", unresolved)
	if out.Usage == n.Name.Text {
		out.Usage = "" // it says no more than the path does
	}
	out.Runs, out.Hidden = truth(n.Runnable, "/runs", unresolved), truth(n.Hidden, "/hidden", unresolved)
	out.RawArgs = truth(n.RawArgs, "/raw_args", unresolved)
	out.UnknownOptions, out.OptionsFirst = truth(n.UnknownFlags, "/unknown_options", unresolved), truth(n.FlagsFirst, "/options_first", unresolved)
	out.Args = manifest.Args{Min: n.Args.Min, Max: n.Args.Limit(), Except: n.Args.Except, Choices: jsonv.NewStrings(texts(n.Args.Values, "/args", unresolved)...)}
	if n.Args.Partial {
		*unresolved = append(*unresolved, "/args")
	}
	for _, group := range n.Groups {
		out.Groups = append(out.Groups, manifest.Group{Rule: manifest.GroupRule(group.Rule), Options: texts(group.Flags, manifest.MoreGroups, unresolved)})
	}
	if n.MoreGroups {
		*unresolved = append(*unresolved, manifest.MoreGroups)
	}
}

func option(flag model.Listed) manifest.Option {
	o := manifest.Option{
		Option: flag.Key, Type: flag.Type, Default: flag.Default, Required: flag.Required, Choices: jsonv.NewStrings(flag.Choices...),
		Repeated: flag.Repeated, Persistent: flag.Persistent, Builtin: flag.Builtin,
	}
	if flag.Conditional {
		o.Unresolved = append(o.Unresolved, manifest.Conditional)
	}
	o.Short = text(flag.Short, "/short", &o.Unresolved)
	o.Aliases, o.Env = texts(flag.Aliases, "/aliases", &o.Unresolved), texts(flag.Env, "/env", &o.Unresolved)
	o.Description, o.Deprecated = text(flag.Usage, "/description", &o.Unresolved), text(flag.Deprecated, "/deprecated", &o.Unresolved)
	o.Hidden = truth(flag.Hidden, "/hidden", &o.Unresolved)
	if implied := text(flag.OptionalValue(), "/implied", &o.Unresolved); implied != "" {
		o.Implied = jsonv.NewString(implied)
	}
	if flag.MoreChoices {
		o.Unresolved = append(o.Unresolved, "/choices")
	}
	if o.Type == "" {
		o.Unresolved = append(o.Unresolved, "/type")
	}
	for _, field := range flag.Disputed {
		o.Unresolved = append(o.Unresolved, "/"+field)
	}
	return o
}

func (b *builder) projection(c *manifest.Command, m *model.Mount) {
	if m == nil {
		return
	}
	c.Operation = m.Projection.Operation.Tool.Name.Text
	c.Projection = &manifest.Projection{Module: b.module(m.Projection.At), MapInput: m.MapInput, Confirm: m.Table.Confirm, ExitCode: m.ExitCode}
	for i, o := range m.Options() {
		if o.Relaxed {
			c.Projection.Relaxed = append(c.Projection.Relaxed, o.Key)
		}
		if o.File {
			c.Options = append(c.Options, manifest.Option{Option: o.FileFlag(), Description: o.FileUsage(), Type: "string"})
		}
		if o.Inherit { // it is its ancestor's option
			continue
		}
		option := manifest.Option{Option: o.Name, Short: o.Short, Aliases: o.Aliases, Description: o.Description, Type: o.TypeName(), Key: o.Key}
		option.Required, option.Repeated = o.MustBeTyped(), o.Repeats()
		if o.Env != "" {
			option.Env = []string{o.Env}
		}
		if option.Choices, option.Default = model.Values(o); o.Positional {
			option.Positional = &i
		}
		c.Options = append(c.Options, option)
	}
}

// module names the file of a projection: from the module's root, or in a dependency by its import path.
func (b *builder) module(at ir.Loc) string {
	if name, inModule := b.relative(at.Position().File); inModule && !at.Decl.Pkg.ThirdParty {
		return name
	}
	return path.Join(at.Decl.Pkg.Path, at.Decl.File)
}
