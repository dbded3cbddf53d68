package model

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// Listed is a flag or a positional argument as users meet it. Where several definitions may give
// the name, each on its own paths, they are joined, and what they disagree on is unknown.
type Listed struct {
	*Flag
	// Key is the name as the command's set normalises it.
	Key string
	// Conditional is set when it is missing on some of the paths that have its command.
	Conditional bool
	// Persistent is set when the commands below accept it too.
	Persistent bool
	// Repeated is set when it may be given more than once.
	Repeated bool
	// Disputed names the fields on which the definitions disagree, and which have no way to be unknown:
	// required, aliases, choices and persistent.
	Disputed []string

	when Guard
}

// list returns the flags that users can pass to a set on the paths where given holds, each name once.
// It leaves out the library's own, and those that stand for a projection's options.
func (m *Model) list(set *FlagSet, given Guard) []Listed {
	var list []Listed
	index := map[string]int{}
	for _, entry := range set.Entries {
		if !entry.Name.Known || entry.Late || entry.Builtin || set.Projected(entry.Flag) || !m.Logic.Compatible(given, entry.When) {
			continue
		}
		i, again := index[entry.Key]
		if !again {
			index[entry.Key], list = len(list), append(list, Listed{Flag: entry.Flag, Key: entry.Key, when: entry.When})
			continue
		}
		// A second definition counts only where the first is missing. Elsewhere it is skipped, or it panics.
		if first := &list[i]; !m.Logic.Assures(m.Logic.And(given, entry.When), first.when) {
			first.when = m.Logic.Or(first.when, entry.When)
			first.join(entry.Flag)
		}
	}
	for i := range list {
		l := &list[i]
		l.Conditional = !m.Logic.Assures(given, l.when)
		l.Repeated = Repeats(l.Type)
		if l.MaybeRequired && !l.Required && !slices.Contains(l.Disputed, "required") {
			l.Disputed = append(l.Disputed, "required")
		}
	}
	return list
}

// Repeats reports whether a flag of a type gathers all the values that it is given.
func Repeats(flagType string) bool {
	return flagType == "count" || strings.HasSuffix(flagType, "Slice") || strings.HasSuffix(flagType, "Array") || strings.HasPrefix(flagType, "stringTo")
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
	if !same(f.Implied, other.Implied) {
		f.Implied = Name{}
	}
	if !same(f.Deprecated, other.Deprecated) {
		f.Deprecated = Name{}
	}
	if !slices.EqualFunc(f.Env, other.Env, same) {
		f.Env = []Name{{}}
	}
	if f.Hidden != other.Hidden {
		f.Hidden = Unsure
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
