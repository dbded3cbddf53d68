package model

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/json/jsonv"
)

// Dialect is how a library treats flags and commands. Each effect ends a message, and says what
// happens at run time; an empty one means that the library is content.
type Dialect struct {
	Library string
	// Syntax is nil unless it is known how the library reads a command line.
	Syntax *Syntax
	// Automatic names the flags that the library may define by itself.
	Automatic []string
	Dashes    string // before a long name
	// ReadsShorthands is set when the program may read a flag by its shorthand.
	ReadsShorthands bool
	// InheritsByDefault is set when every flag is passed down to subcommands, unless it says otherwise.
	InheritsByDefault bool

	Redefined      string // a name or shorthand twice in one set
	Repeated       string // a spelling twice in one flag
	Skipped        string // a name that a set has already, in another set that is merged into it
	Hidden         string // a name both local and persistent on one command
	Shadowed       string // a name that an ancestor passes down; %s is the command
	ShorthandClash string // a shorthand in two of a command's sets, or inherited; %s is the command
	Unreachable    string // a name that an earlier sibling has; %s is the earlier one
	Namesake       string // replaces Unreachable where neither is an alias
	NoGroup        string

	// BadNames are the forms of a long name that the library cannot use. The first that matches counts.
	BadNames []NameForm
	// LongShorthand is the effect of a shorthand of more than one byte, or with WideShorthands of more than one character.
	LongShorthand  string
	WideShorthands bool
	// Getters names the function that reads each type of flag.
	Getters map[string]string
}

// NameForm is the names that begin with Prefix or hold one of Characters. Either may be empty.
type NameForm struct {
	Prefix, Characters string
	// Effect continues a sentence that begins with the name.
	Effect string
}

// Flag is one definition of a flag.
type Flag struct {
	Name    Name
	Short   Name
	Aliases []Name
	// Letters are the name and those aliases that users type as they would a shorthand.
	Letters []Name
	// Written holds spellings as the program has them, where the library makes something else of them.
	Written  []Name
	Type     string      // as pflag names types; empty when not known
	Default  *jsonv.Node // nil for the type's zero value
	Usage    Name
	Required bool
	// MaybeRequired is set when it is marked as required only on some paths, or by a hook.
	MaybeRequired bool
	// Choices are the only values that it takes, where the library or its own Value checks that.
	Choices []string
	// MoreChoices is set when it has choices that are not known.
	MoreChoices bool
	// Implied is its value when it is given without one, such as "true". It is empty if it needs a value.
	Implied Name
	// Env lists the environment variables that set it, the strongest first.
	Env    []Name
	Hidden Truth
	// Deprecated is the message that the users of a deprecated flag get.
	Deprecated Name
	// OwnValue is set when its Value is of one of the program's types.
	OwnValue bool
	// Builtin is set on a flag that the library defines by itself.
	Builtin bool
	// Local marks a flag of a persistent set that the commands below can read, but do not accept.
	Local bool
	// Target identifies the variable that the flag sets. It is 0 when the program keeps none.
	Target int
	// Value is nil unless every way to read the flag is seen.
	Value *FlagValue
	// Standard is the flag of the standard package that this one wraps, or nil.
	Standard *Flag
}

// NewFlag returns a flag that has nothing but a name and a type.
func NewFlag(name Name, flagType string) *Flag {
	f := &Flag{Name: name, Type: flagType, Short: NoText, Usage: NoText, Implied: NoText, Deprecated: NoText}
	switch flagType {
	case "bool", "boolfunc":
		f.Implied.Text = "true"
	case "count":
		f.Implied.Text = "+1"
	}
	return f
}

// OptionalValue is Implied, except that it is empty for the true of a bool, which goes without saying.
func (f *Flag) OptionalValue() Name {
	if f.Implied.Is("true") && strings.HasPrefix(f.Type, "bool") {
		return NoText
	}
	return f.Implied
}

// UnknownTarget is the Target of a flag whose variable is not known.
const UnknownTarget = -1

// Same reports whether both are one flag, reached in two ways.
func (f *Flag) Same(g *Flag) bool { return f == g || f.Standard != nil && f.Standard == g.Standard }

// Entry is a flag as a member of a set.
type Entry struct {
	*Flag
	logic.Moment
	// Given is what When may rest on.
	Given logic.Guard
	Key   string // the name as the set normalises it
	// Merged is the call that brought the flag in from another set.
	Merged *Place
	// Late is set when it joins a command's set after the command line has been parsed.
	Late bool
}

// FlagSet is a set of flags.
type FlagSet struct {
	Dialect *Dialect
	Name    string
	Place
	Owner   *Command
	Entries []Entry
	Open    Openings
	// Global marks a library's process-wide set.
	Global bool
	// Normalised is set when a function maps the names that users type to those of its flags. It is Yes if that
	// function can change only the case and the separators of a name, unless the name holds one of Renames.
	Normalised Truth
	Renames    []string
	// Parsed is set once the program parses a command line with the set itself.
	Parsed bool
	// Reached is set when main, or initialisation, makes it.
	Reached bool
	// Intake is what the program reads after it has parsed with the set by itself, or nil if that is not known.
	Intake *Intake
	// Overrun is about the words that it leaves, if the program parses with the set by itself.
	Overrun *Overrun
	// Exposed is set when code that may run at any time can read all of its flags, and those of the commands below its owner.
	Exposed bool
	// FlagsFirst and UnknownFlags are as in Contract, for whichever command parses with the set.
	FlagsFirst, UnknownFlags Truth

	byKey   map[string][]int
	indexed int
	unnamed []Entry
	scanned int
}

// smallSet is the size up to which a set is quicker to search than to index.
const smallSet = 32

// Named returns the entries that have key as their name or an alias.
func (s *FlagSet) Named(key string) []Entry {
	var entries []Entry
	if len(s.Entries) <= smallSet {
		for _, entry := range s.Entries {
			if entry.spells(key) {
				entries = append(entries, entry)
			}
		}
		return entries
	}
	for _, i := range s.indexes(key) {
		entries = append(entries, s.Entries[i])
	}
	return entries
}

// NamedBefore is Named for the last n entries that were added before the moment seq.
func (s *FlagSet) NamedBefore(key string, seq int32, n int) (entries []Entry) {
	if len(s.Entries) <= smallSet {
		entries = slices.DeleteFunc(s.Named(key), func(e Entry) bool { return e.Seq >= seq })
		return entries[max(0, len(entries)-n):]
	}
	for _, i := range slices.Backward(s.indexes(key)) {
		if s.Entries[i].Seq < seq {
			if entries = append(entries, s.Entries[i]); len(entries) == n {
				break
			}
		}
	}
	slices.Reverse(entries)
	return entries
}

func (s *FlagSet) indexes(key string) []int {
	if s.byKey == nil {
		s.byKey = map[string][]int{}
	}
	for ; s.indexed < len(s.Entries); s.indexed++ {
		for _, spelling := range s.Entries[s.indexed].Spellings() {
			s.byKey[spelling.Text] = append(s.byKey[spelling.Text], s.indexed)
		}
	}
	return s.byKey[key]
}

// Rekey changes the key of every entry.
func (s *FlagSet) Rekey(key func(Entry) string) {
	for i, entry := range s.Entries {
		s.Entries[i].Key = key(entry)
	}
	s.byKey, s.indexed = nil, 0
}

// Spellings are the known long names of the entry, as its set sees them.
func (e Entry) Spellings() []Name {
	var names []Name
	if name := e.Name; name.Known {
		name.Text = e.Key
		names = append(names, name)
	}
	for _, alias := range e.Aliases {
		if alias.Known && !slices.Contains(e.Letters, alias) {
			names = append(names, alias)
		}
	}
	return names
}

func (e Entry) spells(key string) bool {
	return e.Name.Known && e.Key == key || len(e.Aliases) > 0 && slices.ContainsFunc(e.Spellings(), func(name Name) bool { return name.Text == key })
}

// Shorthands returns the entry once for each of its shorthands, with that one as its Short.
func (e Entry) Shorthands() []Entry {
	var entries []Entry
	if e.Short.Given() {
		entries = append(entries, e)
	}
	for _, letter := range e.Letters {
		flag := *e.Flag
		flag.Short = letter
		other := e
		other.Flag = &flag
		entries = append(entries, other)
	}
	return entries
}

// Shorthands returns those of all entries, in order.
func (s *FlagSet) Shorthands() []Entry {
	var entries []Entry
	for _, entry := range s.Entries {
		entries = append(entries, entry.Shorthands()...)
	}
	return entries
}

// View is a set as it was at some moment.
type View struct {
	Set *FlagSet
	At  logic.Moment
}

// Scope is the flags that a lookup can find: those of Views, and all that Running has when it runs.
type Scope struct {
	Views   []View
	Running *Command
	At      logic.Moment
	// InheritedFirst is set when a flag that is passed down is found before a nearer ancestor's local one.
	InheritedFirst bool
}

// Closure says whether a scope may hold flags that the model does not list.
type Closure uint8

// The degrees of closure, from the weakest.
const (
	Open Closure = iota
	// ClosedButGlobal scopes could gain flags only through a process-wide set, from an importer.
	ClosedButGlobal
	Closed
)

// Resolve returns the scope's sets, nearest first, and whether they may hold flags that are not among their entries.
func (m *Model) Resolve(scope Scope) ([]View, Closure) {
	views, closure := scope.Views, Closed
	if cmd := scope.Running; cmd != nil {
		lineage := cmd.Lineage()
		views = append(append(make([]View, 0, len(views)+len(lineage)+2), views...), View{cmd.Local, scope.At})
		for _, c := range lineage {
			views = append(views, View{c.Persistent, scope.At})
			if len(c.Parents) == 0 && !c.Executed {
				closure = Open
			}
		}
		if cmd.Adopted != nil {
			views = append(views, View{cmd.Adopted, scope.At})
		}
	}
	for _, view := range views {
		switch {
		case view.Set.Open.Before(view.At):
			closure = Open
		case view.Set.Global && !m.Program.Main:
			closure = min(closure, ClosedButGlobal)
		}
	}
	return views, closure
}

// ResolveName is Resolve for a lookup of key as the type wants, which is empty for any type.
// It also counts a scope as open if a flag whose name is not known may be the one that is looked for.
func (m *Model) ResolveName(scope Scope, key, wants string) ([]View, Closure) {
	views, closure := m.Resolve(scope)
	for _, view := range views {
		for _, entry := range view.Set.unnamedEntries() {
			// pflag finds a flag only by its long name, and then fails on another type as it would on none.
			excluded := !view.Set.Dialect.ReadsShorthands && wants != "" && entry.Type != "" && entry.Type != wants
			if strings.HasPrefix(key, entry.Name.Prefix) && !excluded && entry.MayPrecede(view.At) {
				return views, Open
			}
		}
	}
	return views, closure
}

// unnamedEntries returns the entries whose names are not known.
func (s *FlagSet) unnamedEntries() []Entry {
	for ; s.scanned < len(s.Entries); s.scanned++ {
		if entry := s.Entries[s.scanned]; !entry.Name.Known {
			s.unnamed = append(s.unnamed, entry)
		}
	}
	return s.unnamed
}

// Find returns the entries of views that key may name on the paths where when holds, nearest first.
func (m *Model) Find(views []View, key string, when logic.Guard) []Entry {
	var found []Entry
	for _, view := range views {
		entries := view.Set.Named(key)
		if view.Set.Dialect.ReadsShorthands && utf8.RuneCountInString(key) == 1 {
			entries = slices.DeleteFunc(view.Set.Shorthands(), func(entry Entry) bool { return !entry.Short.Is(key) })
		}
		for _, entry := range entries {
			if entry.MayPrecede(view.At) && m.Logic.Compatible(entry.When, when) {
				found = append(found, entry)
			}
		}
	}
	return found
}

// FlagRead is a use of a flag by its name.
type FlagRead struct {
	Name Name
	Key  string
	Scope
	Dialect *Dialect
	// Proof is when the absence of the flag matters, and Given what that may rest on.
	Proof, Given logic.Guard

	Via      string   // the function that was called
	Wants    string   // the type that it reads, or "" for any
	Converts []string // the other types that it can read
	Effect   string   // of a missing flag
	Mistyped string   // the effect of a flag of another type

	// Strict reads are wrong wherever the flag is missing. Others may serve several commands.
	Strict bool
	// Shared is set when the name is written in a helper that other programs may use too.
	Shared bool
	// UnknownSet is set when the set itself is not known, so that the read says nothing about any command.
	UnknownSet bool
	// Probed is set when the program asks whether the read worked, in order to go on without it.
	Probed bool
}

// Relaxes reports whether the call may make up for a required flag that the command line lacks.
func (r *FlagRead) Relaxes() bool { return r.Via == "Set" || r.Via == "SetAnnotation" }
