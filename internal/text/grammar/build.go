package grammar

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/opvet/opvet/model"
)

// Of returns the grammars of a main package: one for each tree of commands that it may run.
func Of(m *model.Model) (programs []*Program, places []Place) {
	if !m.Program.Main {
		return nil, nil
	}
	unversioned, _, _ := module.SplitPathVersion(m.Program.Pkg.Path)
	unknown := Program{Path: m.Program.Pkg.Path, Dir: m.Program.Pkg.Dir, Binary: path.Base(unversioned)}
	var roots []*model.Node
	if m.Logic != nil {
		roots = slices.DeleteFunc(slices.Clone(m.CommandLine().Roots), func(n *model.Node) bool { return !n.InProgram })
	}
	// Where a program picks among flag sets by itself, only the process-wide one has a known place on the command line.
	picks := len(roots) > 1 || slices.ContainsFunc(m.Gaps, func(gap model.Gap) bool { return gap.Commands })
	roots = slices.DeleteFunc(roots, func(n *model.Node) bool { return n.Standalone && picks && !n.Local.Global })
	b := &builder{Model: m, marks: map[string][]*model.FlagRead{}}
	for _, read := range m.FlagReads {
		if read.Relaxes() || strings.HasSuffix(read.Via, "Required") {
			b.marks[read.Name.Text] = append(b.marks[read.Name.Text], read)
		}
	}
	for _, root := range roots {
		p := unknown
		b.program = &p
		if !root.Standalone && root.Name.Given() {
			p.Name = path.Base(root.Name.Text)
			// A plugin may give its host's name first, as in "kubectl trace [flags]".
			if words := strings.Fields(root.Usage.Text); len(words) > 1 && slices.Contains(Hosts, p.Name) && isName(words[1]) && words[1] == strings.ToLower(words[1]) {
				p.Name += "-" + words[1]
			} else if strings.HasPrefix(p.Binary, p.Name+"-") && slices.Contains(Hosts, p.Name) {
				p.Name = p.Binary
			}
		}
		if root.Executed && root.Dialect.Syntax != nil {
			p.Root = b.command(root, model.Parsing{})
			p.Root.MoreCommands = p.Root.MoreCommands || root.Standalone && picks
			// The framework of a plugin makes a root that stands for the host, of which it has one command only.
			p.Root.Fallback = p.Root.Fallback || len(root.Subcommands) == 1 && root.At.Valid() && root.At.Decl.Pkg.ThirdParty
		}
		programs = append(programs, &p)
	}
	if len(programs) == 0 {
		return []*Program{&unknown}, nil
	}
	return programs, b.places
}

type builder struct {
	*model.Model
	program *Program
	places  []Place
	// marks has the calls that set a flag, or say whether it is required, by its name. That is empty if it is not known.
	marks map[string][]*model.FlagRead
}

func (b *builder) command(n *model.Node, above model.Parsing) *Command {
	c := &Command{
		Name: n.Name.Text, Aliases: texts(n.Aliases), Syntax: n.Dialect.Syntax, FoldsCase: n.FoldsCase, Retired: n.Hidden != model.No || !n.Deprecated.Is(""),
		Runs: n.Runnable, RawArgs: n.RawArgs, FlagsFirst: n.FlagsFirst,
		Min: n.Args.Min, Max: n.Args.Max, Except: n.Args.Except, Values: texts(n.Args.Values),
		MoreFlags:     open(n.Local) || n.UnknownFlags != model.No,
		MoreInherited: open(n.Persistent) || n.InProgram && n.Adopted != nil && open(n.Adopted),
		MoreCommands:  len(n.MoreCommands) > 0 || early(n.ChildrenOpen),
		Parsing: model.Parsing{
			Traverses: above.Traverses || n.Traverses, Clusters: above.Clusters || n.Clusters, Abbreviates: above.Abbreviates || n.Abbreviates,
			Rewritten: above.Rewritten || n.Rewritten, Configured: above.Configured || n.Configured, Fallback: n.Fallback, Explains: n.Explains, IgnoresArgs: n.IgnoresArgs,
		},
	}
	for _, set := range []*model.FlagSet{n.Local, n.Persistent} {
		c.Normalised = c.Normalised || set.Normalised == model.Yes
		for _, text := range set.Renames {
			if folded := fold(text); folded != "" && !slices.Contains(c.Renames, folded) {
				c.Renames = append(c.Renames, folded)
			}
		}
	}
	place := Place{Program: b.program, Command: c, Words: n.Words}
	if n.Example.Given() && n.Example.At.Valid() {
		place.Example, place.ExampleLines = n.Example.At.Position(), strings.Count(strings.TrimSpace(n.Example.Text), "\n")+1
	}
	if n.At.Valid() {
		place.At = n.At.Position()
		b.places = append(b.places, place)
	}
	flags := slices.Clip(n.Flags)
	for _, entry := range n.Local.Entries {
		if entry.Builtin || n.Local.Projected(entry.Flag) {
			flags = append(flags, model.Listed{Flag: entry.Flag, Key: entry.Key})
		}
	}
	for _, listed := range flags {
		c.Flags = append(c.Flags, b.flag(n, listed))
		if !listed.Short.Known || slices.Contains(listed.Disputed, "aliases") || slices.Contains(listed.Disputed, "persistent") {
			c.MoreFlags, c.MoreInherited = true, c.MoreInherited || listed.Persistent || listed.Local
		}
	}
	for _, listed := range n.Arguments {
		c.Positionals = append(c.Positionals, b.flag(n, listed))
	}
	for _, group := range n.Groups {
		c.Groups = append(c.Groups, Group{group.Rule, texts(group.Flags)})
	}
	for _, sub := range n.Subcommands {
		if c.MoreCommands = c.MoreCommands || sub.MoreAliases || sub.Dialect.Syntax == nil; sub.Dialect.Syntax != nil {
			c.Commands = append(c.Commands, b.command(sub, c.Parsing))
		}
	}
	return c
}

// open reports whether users may pass a set a name that the model does not list.
func open(set *model.FlagSet) bool {
	return set.Normalised == model.Unsure || early(set.Open) || slices.ContainsFunc(set.Entries, func(e model.Entry) bool { return !e.Name.Known && !e.Late })
}

func early(openings model.Openings) bool {
	return slices.ContainsFunc(openings, func(o model.Opening) bool { return !o.Late })
}

func (b *builder) flag(n *model.Node, listed model.Listed) *Flag {
	f := &Flag{
		Names: append([]string{listed.Key}, texts(listed.Aliases)...), Letters: texts(append([]model.Name{listed.Short}, listed.Letters...)),
		Inherited: listed.Persistent, Hidden: listed.Hidden == model.Yes, Preset: len(listed.Env) > 0,
		HasDefault: listed.Default != nil && listed.Default.Known(),
	}
	switch {
	case listed.Implied.Given():
	case !listed.Implied.Known || listed.Type == "":
		f.Valued = model.Unsure
	default:
		f.Valued = model.Yes
	}
	if !listed.OwnValue {
		f.Type = listed.Type
	}
	if !listed.MoreChoices {
		f.Choices = listed.Choices
	}
	always := true
	for _, mark := range slices.Concat(b.marks[listed.Name.Text], b.marks[""]) {
		if !strings.HasSuffix(mark.Via, "Required") {
			f.Preset = true
		} else if mark.Name.Known && len(mark.Views) > 0 && mark.Views[0].Set.Owner == n.Command {
			always = always && b.Logic.Assures(n.When, mark.At.When)
		}
	}
	f.Preset = f.Preset || n.Dialect.Syntax.DefaultsCount && listed.Default != nil
	f.Required = listed.Required && always && !listed.Conditional && !f.Preset
	return f
}

func texts(names []model.Name) (list []string) {
	for _, name := range names {
		if name.Given() {
			list = append(list, name.Text)
		}
	}
	return list
}
