package inventory

import (
	"cmp"
	"slices"
	"strings"

	"github.com/opvet/opvet/model"
)

// command describes n, whose path is path, and all below it.
func (b builder) command(n *model.Node, path string) *Command {
	out := &Command{
		Name: n.Name.Text, Path: path, Library: n.Dialect.Library, OneDash: n.Dialect.Dashes == "-", Aliases: texts(n.Aliases), Description: text(n.Summary),
		Position: b.position(n.Name.Place, n.Place), Site: b.position(n.Place), Executed: n.Executed, Reached: n.Reached,
		Projection: b.projection(n.Mount), Contract: contract(n),
	}
	unresolved := func(why string, places ...model.Place) {
		if u := b.unresolved(why, places...); !slices.Contains(out.Unresolved, u) {
			out.Unresolved = append(out.Unresolved, u)
		}
	}
	if !n.Name.Known {
		unresolved("its name is not known", n.Name.Place, n.Place)
	}
	if n.MoreAliases {
		unresolved("its aliases are not known", n.Name.Place, n.Place)
	}
	for _, flag := range n.Flags {
		if out.Flags = append(out.Flags, b.flag(flag)); !flag.Short.Known {
			unresolved("the shorthand of "+n.Dialect.Dashes+flag.Key+" is not known", flag.Name.Place)
		}
	}
	slices.SortStableFunc(out.Flags, func(a, b *Flag) int { return cmp.Compare(a.Name, b.Name) })
	for _, argument := range n.Arguments {
		out.Arguments = append(out.Arguments, b.flag(argument))
	}
	for _, opening := range n.MoreFlags {
		unresolved("it may have more flags: "+opening.Why, opening.Place)
	}
	for _, opening := range n.MoreCommands {
		unresolved("it may have more commands: "+opening.Why, opening.Place)
	}

	// One declaration that is added on each of several branches is shown once.
	type declaration struct {
		at   model.Loc
		name string
	}
	shown := make(map[declaration]bool, len(n.Subcommands))
	if !n.Name.Given() && !n.Executed {
		path = strings.TrimSuffix(strings.TrimSuffix(path, model.UnknownName), " ")
	}
	for _, sub := range n.Subcommands {
		if d := (declaration{sub.At, sub.Name.Text}); !shown[d] {
			shown[d] = true
			out.Commands = append(out.Commands, b.command(sub, strings.TrimPrefix(path+" "+cmp.Or(sub.Name.Text, model.UnknownName), " ")))
		}
	}
	slices.SortStableFunc(out.Commands, func(a, b *Command) int { return cmp.Compare(a.Name, b.Name) })
	return out
}

func (b builder) flag(f model.Listed) *Flag {
	return &Flag{
		Name: f.Key, Letter: slices.Contains(f.Letters, f.Name), Short: f.Short.Text, Aliases: texts(f.Aliases), Type: f.Type, Position: b.position(f.Name.Place),
		Default: f.Default, Usage: text(f.Usage), Required: f.Required, Persistent: f.Persistent, Choices: f.Choices,
		Repeated: f.Repeated, Implied: text(f.OptionalValue()), Env: texts(f.Env), Hidden: truth(f.Hidden), Deprecated: text(f.Deprecated), Builtin: f.Builtin,
	}
}

func contract(n *model.Node) Contract {
	c := Contract{
		Usage: text(n.Usage), Help: text(n.Help), Example: text(n.Example), Deprecated: text(n.Deprecated),
		Runs: truth(n.Runnable), Hidden: truth(n.Hidden), RawArgs: truth(n.RawArgs), UnknownFlags: truth(n.UnknownFlags), FlagsFirst: truth(n.FlagsFirst),
	}
	if a := n.Args; a.Min > 0 || a.Max != model.Unlimited || len(a.Except)+len(a.Values) > 0 || a.Partial {
		c.Args = &Args{Min: a.Min, Max: a.Limit(), Except: a.Except, Choices: texts(a.Values), Partial: a.Partial}
	}
	for _, group := range n.Groups {
		c.Groups = append(c.Groups, Group{string(group.Rule), texts(group.Flags)})
	}
	return c
}
