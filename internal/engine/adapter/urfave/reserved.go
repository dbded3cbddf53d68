package urfave

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/model"
)

// reserve lists the automatic flags that the command's own can meet.
func (n *node) reserve() {
	c, l := n.source, n.source.lib
	// Until main has run, anything may replace the automatic flags.
	if !l.InProgram || !n.root().Executed {
		return
	}
	helps := l.Variable(l.path+".HelpFlag") == ownFlag{}
	for above := n; above != nil; above = above.parent {
		helps = helps && l.off(above.source.field("HideHelp"))
	}
	version := c.field("Version")
	u, unknown := version.(*eval.Unknown)
	versions := n.parent == nil && l.Variable(l.path+".VersionFlag") == ownFlag{} && l.off(c.field("HideVersion")) &&
		(unknown && u.NonZero || l.Name(version).Given())
	if l.v2 && n.parent == nil { // an App with a help command of its own gets no help flag either
		helps = !c.children(func(child *command) {
			aliases, known := l.texts(child.field("Aliases"))
			isHelp := func(v eval.Value) bool { name := l.Name(v); return !name.Known || name.Is("help") }
			helps = helps && known && !slices.ContainsFunc(append(aliases, child.field("Name")), isHelp)
		}) && helps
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

// reserveHelpAlias records that v2 adds a help command with the alias h, unless the program has one or hides it.
// From v2.27.1 it then refuses a subcommand of the program's that is also called h.
func (n *node) reserveHelpAlias() {
	l := n.source.lib
	ownHelp := func(link *model.Link) bool {
		child := link.Child
		return !child.Name.Known || child.MoreAliases || child.Name.Is("help") || slices.ContainsFunc(child.Aliases, func(alias model.Name) bool { return alias.Is("help") })
	}
	if !l.v2 || l.before("v2.27.1") || !n.root().Executed || len(n.ChildrenOpen) > 0 || slices.ContainsFunc(n.Children, ownHelp) {
		return
	}
	for above := n; above != nil; above = above.parent {
		if !l.off(above.source.field("HideHelp")) || !l.off(above.source.field("HideHelpCommand")) {
			return
		}
	}
	n.HelpAlias = "h"
}
