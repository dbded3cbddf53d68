// Package collision holds the rules about names that meet, or that name nothing.
package collision

import (
	"fmt"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

// Rules are the package's rules.
var Rules = []*check.Rule{
	flagDuplicate, shorthandDuplicate, inheritedShorthand, reservedFlag, flagName, flagUnknown, flagType,
	commandDuplicate, groupUnknown, toolDuplicate, variableShared, bindingDuplicate, hookHidden,
}

const otherLibraries = "[Libraries](docs/libraries.md) says what the other libraries do."

// long spells a flag's name as users type it.
func long(d *model.Dialect, name model.Name) string {
	if !name.Known {
		return "another flag"
	}
	return d.Dashes + name.Text
}

// of says whose flags a set holds, with a space in front, or is empty when that is not known.
func of(set *model.FlagSet) string {
	switch {
	case set.Owner != nil && set.Owner.Name.Given():
		return fmt.Sprintf(" of %q", set.Owner.Path())
	case set.Name != "":
		return fmt.Sprintf(" of the set %q", set.Name)
	}
	return ""
}

// clash reports two entries that share a spelling.
func clash(p *check.Pass, message string, later, earlier model.Entry, laterName, earlierName model.Name, context ...check.Party) {
	for _, entry := range []model.Entry{later, earlier} {
		if entry.Merged != nil {
			context = append(context, check.Party{Role: "merged here", Place: *entry.Merged})
		}
	}
	p.Report(check.Report{
		Message: message, Subject: laterName.Text, Context: context,
		Parties: []check.Party{{Role: "defined here", Place: laterName.Place}, {Role: "the other definition", Place: earlierName.Place}},
	})
}

// inherited is an entry that a command has when it runs.
type inherited struct {
	model.Entry
	set *model.FlagSet
	// linked is when the command is below the entry's owner, and link the step that puts it there.
	linked logic.Guard
	link   *model.Link
}

// ancestral calls f for each flag that c gets from above, nearest first.
func ancestral(p *check.Pass, c *model.Command, f func(inherited)) {
	linked := logic.True
	for _, link := range c.Ancestry() {
		linked = p.Logic.And(linked, link.When)
		for _, entry := range link.Parent.Persistent.Entries {
			if !entry.Local {
				f(inherited{entry, link.Parent.Persistent, linked, link})
			}
		}
	}
	if c.Adopted != nil {
		for _, entry := range c.Adopted.Entries {
			f(inherited{entry, c.Adopted, linked, nil})
		}
	}
}

// replaced reports whether a nearer flag of the same name may take the place of one that c has in set.
func replaced(p *check.Pass, c *model.Command, set *model.FlagSet, entry model.Entry) bool {
	nearer := []*model.FlagSet{c.Local}
	for _, ancestor := range c.Lineage() {
		nearer = append(nearer, ancestor.Persistent)
	}
	for _, other := range append(nearer, set) {
		for _, rival := range other.Named(entry.Key) {
			if (other != set || entry.Merged != nil && rival.Seq < entry.Seq) && p.Logic.Compatible(rival.When, entry.When) {
				return true
			}
		}
		if other == set {
			break
		}
	}
	return false
}
