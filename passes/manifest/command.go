package manifest

import (
	"path"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/manifest"
	"github.com/opvet/opvet/model"
)

// conditional is the pointer that says that an entry exists on some paths only.
const conditional = ""

func (b *builder) commands() {
	roots := slices.DeleteFunc(slices.Clone(b.Commands), func(c *model.Command) bool {
		return !c.Reached || c.StandIn || len(c.Parents) > 0 || !c.Claimed
	})
	executed := slices.DeleteFunc(slices.Clone(roots), func(c *model.Command) bool { return !c.Executed })
	if len(executed) > 0 { // otherwise the program hands its tree to code that is not followed
		roots = executed
	}
	for _, root := range roots {
		runs := root.Runs
		if runs == logic.False {
			runs = root.When
		}
		b.command(root, []string{}, runs, nil)
	}
	// One whose parent is not known has no path to be listed under, and main may yet reach one that it was not seen to.
	adrift := func(c *model.Command) bool {
		return c.Executed && !c.Reached || c.Reached && !c.StandIn && len(c.Parents) > 0 && !slices.ContainsFunc(c.Parents, func(link *model.Link) bool { return !link.Parent.StandIn })
	}
	sets := slices.DeleteFunc(slices.Clone(b.FlagSets), func(set *model.FlagSet) bool {
		return set.Owner != nil || !set.Parsed || len(set.Entries) == 0 || !set.Reached && !set.Global ||
			slices.ContainsFunc(roots, func(root *model.Command) bool { return root.Adopted == set })
	})
	if slices.ContainsFunc(b.Commands, adrift) || len(roots) > 0 && len(sets) > 0 {
		b.out.Unresolved = append(b.out.Unresolved, manifest.MoreCommands)
	}
	if len(roots) == 0 {
		for _, set := range sets {
			b.flagSet(set, len(sets) == 1)
		}
	}
}

func (b *builder) add(c manifest.Command, declared model.Place) {
	key := strings.Join(c.Path, " ")
	b.out.Commands, b.paths[key] = append(b.out.Commands, c), append(b.paths[key], declared)
}

// command lists c and all below it. given is when its parent is there to be run.
func (b *builder) command(c *model.Command, at []string, given logic.Guard, above []*model.Link) {
	out := manifest.Command{Path: at}
	if len(above) > 0 {
		link := above[len(above)-1]
		if !b.Logic.Assures(given, link.When) {
			out.Unresolved = append(out.Unresolved, conditional)
		}
		given = b.Logic.And(given, link.When)
	}
	out.Description = text(c.Summary, "/description", &out.Unresolved)
	for _, alias := range c.Aliases {
		out.Aliases = append(out.Aliases, alias.Text)
	}
	if c.MoreAliases {
		out.Unresolved = append(out.Unresolved, "/aliases")
	}
	b.projection(&out, c.Mount)
	b.positionals(&out, c.Positionals, given)
	b.options(&out, c.Local, given, false)
	b.options(&out, c.Persistent, given, true)
	if len(above) == 0 && c.Adopted != nil {
		b.options(&out, c.Adopted, given, true)
	}
	more := open(c.ChildrenOpen)
	for _, link := range c.Children {
		switch child := link.Child; {
		case !b.Logic.Compatible(given, link.When), child == c, slices.ContainsFunc(above, func(l *model.Link) bool { return l.Parent == child }):
		case child.StandIn || !child.Name.Known:
			more = true
		case child.Name.Text != "":
			b.command(child, append(slices.Clip(at), child.Name.Text), given, append(slices.Clip(above), link))
		}
	}
	if more {
		out.Unresolved = append(out.Unresolved, manifest.MoreSubcommands)
	}
	declared := c.Name.Place
	if !declared.At.Valid() {
		declared = c.Place
	}
	b.add(out, declared)
}

func open(openings model.Openings) bool {
	return slices.ContainsFunc(openings, func(o model.Opening) bool { return o.Why != "" })
}

// flagSet lists a set that the program parses by itself. Of several, each is taken for a subcommand
// of its name, which is a convention that nothing proves.
func (b *builder) flagSet(set *model.FlagSet, alone bool) {
	out := manifest.Command{Path: []string{}}
	if !set.Global && !alone && set.Name != "" && set.Name != path.Base(b.Program.Pkg.Path) {
		out.Path, out.Unresolved = []string{set.Name}, []string{"/path"}
	}
	given := logic.False
	for _, entry := range set.Entries {
		given = b.Logic.Or(given, entry.When)
	}
	b.options(&out, set, given, false)
	b.add(out, set.Place)
}

func (b *builder) options(c *manifest.Command, set *model.FlagSet, given logic.Guard, persistent bool) {
	if open(set.Open) {
		c.Unresolved = append(c.Unresolved, manifest.MoreOptions)
	}
	for _, entry := range b.List(set, given) {
		o := b.option(entry.Key, entry.Flag, given, entry.When)
		o.Persistent = persistent && !entry.Local
		for _, field := range entry.Disputed {
			o.Unresolved = append(o.Unresolved, "/"+field)
		}
		c.Options = append(c.Options, o)
	}
}

func (b *builder) positionals(c *manifest.Command, list []model.Positional, given logic.Guard) {
	placed := true // while all before it are certain
	for i, p := range list {
		if !p.Name.Known {
			c.Unresolved = append(c.Unresolved, manifest.MoreOptions)
			placed = false
			continue
		}
		o := b.option(p.Name.Text, p.Flag, given, p.When)
		if o.Repeated, o.Positional = p.Repeated, &i; !placed {
			o.Unresolved = append(o.Unresolved, "/positional")
		}
		c.Options, placed = append(c.Options, o), placed && b.Logic.Assures(given, p.When)
	}
}

// option describes a flag that is there when when holds.
func (b *builder) option(name string, flag *model.Flag, given, when logic.Guard) manifest.Option {
	o := manifest.Option{
		Option: name, Type: flag.Type, Default: flag.Default, Required: flag.Required, Choices: jsonv.NewStrings(flag.Choices...),
		Repeated: flag.Type == "count" || strings.HasSuffix(flag.Type, "Slice") || strings.HasSuffix(flag.Type, "Array") || strings.HasPrefix(flag.Type, "stringTo"),
	}
	if !b.Logic.Assures(given, when) {
		o.Unresolved = append(o.Unresolved, conditional)
	}
	o.Short = text(flag.Short, "/short", &o.Unresolved)
	for _, alias := range flag.Aliases {
		if name := text(alias, "/aliases", &o.Unresolved); name != "" {
			o.Aliases = append(o.Aliases, name)
		}
	}
	if o.Type == "" {
		o.Unresolved = append(o.Unresolved, "/type")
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
		if o.Inherit { // it is its ancestor's option
			continue
		}
		option := manifest.Option{Option: o.Name, Short: o.Short, Aliases: o.Aliases, Type: o.Type, Key: o.Key, Required: o.Required, Repeated: o.Repeated}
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
