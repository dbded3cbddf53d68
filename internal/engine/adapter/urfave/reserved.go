package urfave

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/adapter/literal"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/model"
)

// reserve lists the automatic flags that the command's own can meet.
func (n *node) reserve() {
	c, l := n.Source, n.lib
	// Until main has run, anything may replace the automatic flags.
	if !l.InProgram || !n.root().Executed {
		return
	}
	helps := l.Variable(l.Path+".HelpFlag") == ownFlag{}
	for above := n; above != nil; above = above.parent {
		helps = helps && l.off(above.Source.Field("HideHelp"))
	}
	version := c.Field("Version")
	u, unknown := version.(*eval.Unknown)
	versions := n.parent == nil && l.Variable(l.Path+".VersionFlag") == ownFlag{} && l.off(c.Field("HideVersion")) &&
		(unknown && u.NonZero || l.Name(version).Given())
	if l.v1 {
		helps, versions = n.automaticV1(versions)
	} else if l.v2 && n.parent == nil { // an App with a help command of its own gets no help flag either
		open := c.Children(func(child *literal.Command) { helps = helps && !l.mayBeHelp(child) })
		helps = helps && !open
	}
	for _, automatic := range []struct {
		name, until string
		on          bool
	}{{"help", "v3.14.0", helps}, {"version", "v3.10.0", versions}} {
		reserved := model.Reserved{Name: automatic.name, Short: automatic.name[:1]}
		takes := func(entry model.Entry) bool { return entry.Short.Is(reserved.Short) }
		isSwitch := func(entry model.Entry) bool { return takes(entry) && entry.Type == "bool" }
		switch {
		case !automatic.on:
			continue
		case l.v2:
			reserved.Retyped, reserved.Taken = "running %q panics", "running %q panics"
		case l.before(automatic.until) && slices.ContainsFunc(n.set.Shorthands(), isSwitch):
			// The library asks for its own flag by every name, and finds the program's.
			reserved.Taken = "passing it to %q only prints the " + automatic.name
		case automatic.name == "help" && l.before("v3.15.0") && n.parent != nil && len(n.set.Named("help")) == 0 &&
			!slices.ContainsFunc(n.set.Shorthands(), takes):
			reserved.Taken = "%q accepts the inherited flag under none of its names"
		default:
			continue
		}
		n.Reserved = append(n.Reserved, reserved)
	}
}

// mayBeHelp reports whether a command may take the place of the library's help command.
func (l *Library) mayBeHelp(c *literal.Command) bool {
	aliases, known := l.aliases(c)
	isHelp := func(v eval.Value) bool { name := l.Name(v); return !name.Known || name.Is("help") }
	return !known || slices.ContainsFunc(append(aliases, c.Field("Name")), isHelp)
}

// reserveHelpAlias records that v2 adds a help command with the alias h, unless the program has one or hides it.
// From v2.27.1 it then refuses a subcommand of the program's that is also called h.
func (n *node) reserveHelpAlias() {
	l := n.lib
	ownHelp := func(link *model.Link) bool {
		child := link.Child
		return !child.Name.Known || child.MoreAliases || child.Name.Is("help") || slices.ContainsFunc(child.Aliases, func(alias model.Name) bool { return alias.Is("help") })
	}
	if !l.refusesNamesakes() || !n.root().Executed || len(n.ChildrenOpen) > 0 || slices.ContainsFunc(n.Children, ownHelp) {
		return
	}
	for above := n; above != nil; above = above.parent {
		if !l.off(above.Source.Field("HideHelp")) || !l.off(above.Source.Field("HideHelpCommand")) {
			return
		}
	}
	n.HelpAlias = "h"
}
