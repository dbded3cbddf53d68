package model

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/json/jsonv"
)

// Listed is a flag as users meet it: all the definitions that a name may have, as one.
// Its type, default, shorthand and usage are unknown where they disagree.
type Listed struct {
	// Entry.When is when the set has the name at all.
	Entry
	// Disputed names the other fields on which they disagree: required, aliases, choices and persistent.
	Disputed []string
}

// List returns the flags that users can pass to a set on the paths where given holds, each name once.
// It leaves out those that stand for a projection's options.
func (m *Model) List(set *FlagSet, given logic.Guard) []Listed {
	var list []Listed
	index := map[string]int{}
	for _, entry := range set.Entries {
		if !entry.Name.Known || entry.Late || set.Projected(entry.Flag) || !m.Logic.Compatible(given, entry.When) {
			continue
		}
		i, again := index[entry.Key]
		if !again {
			index[entry.Key], list = len(list), append(list, Listed{Entry: entry})
		} else if first := &list[i]; !m.Logic.Assures(m.Logic.And(given, entry.When), first.When) { // else a merge skips it, or it panics
			first.When = m.Logic.Or(first.When, entry.When)
			first.join(entry.Flag)
		}
	}
	return list
}

func (l *Listed) join(other *Flag) {
	f := *l.Flag
	l.Flag = &f
	same := func(a, b Name) bool { return a.Known && b.Is(a.Text) }
	if !same(f.Short, other.Short) {
		f.Short = Name{}
	}
	if !same(f.Usage, other.Usage) {
		f.Usage = Name{}
	}
	if f.Type != other.Type {
		f.Type = ""
	}
	if f.Default != other.Default && (!f.Default.Known() || !other.Default.Known() || !jsonv.Equal(f.Default, other.Default)) {
		f.Default = new(jsonv.Node)
	}
	if f.Required != other.Required {
		f.Required, l.Disputed = false, append(l.Disputed, "required")
	}
	if !slices.EqualFunc(f.Aliases, other.Aliases, same) {
		f.Aliases, l.Disputed = nil, append(l.Disputed, "aliases")
	}
	if !slices.Equal(f.Choices, other.Choices) {
		f.Choices, l.Disputed = nil, append(l.Disputed, "choices")
	}
	if f.Local != other.Local {
		f.Local, l.Disputed = true, append(l.Disputed, "persistent")
	}
}
