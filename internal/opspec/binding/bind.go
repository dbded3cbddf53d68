package binding

import (
	"fmt"
	"slices"
	"strings"
)

type binder struct {
	contract   Contract
	projection Projection
	site       Site
	command    *Command
	refusals   Refusals
}

// Bind returns a projection's key-to-option table and its refusals. The table is complete even when there are refusals.
func Bind(c Contract, p Projection, site Site) (*Command, Refusals) {
	b := binder{contract: c, projection: p, site: site, command: &Command{
		Path:    p.Segments(c.Operation),
		Confirm: p.Confirm == ConfirmAlways || p.Confirm != ConfirmNever && !c.ReadOnly,
	}}
	if p.Confirm < ConfirmAuto || p.Confirm > ConfirmAlways {
		b.refuse(Unspellable, Part{Field: "Confirm"}, "Confirm of %q is %d, which is not ConfirmAuto, ConfirmNever or ConfirmAlways", b.name(), p.Confirm)
	}
	b.path()
	b.options()
	b.positionals()
	b.spellings()
	return b.command, b.refusals
}

// Segments is the projection's path, which defaults to the operation's name.
func (p Projection) Segments(operation string) []string {
	if len(p.Path) == 0 {
		return []string{operation}
	}
	return p.Path
}

// refuse records a refusal, and returns it so that the caller can add the other party.
func (b *binder) refuse(reason Reason, at Part, format string, args ...any) *Refusal {
	b.refusals = append(b.refusals, Refusal{Reason: reason, Message: fmt.Sprintf(format, args...), At: at})
	return &b.refusals[len(b.refusals)-1]
}

// name is the command as a user types it.
func (b *binder) name() string { return b.prefix(len(b.command.Path)) }

func (b *binder) prefix(segments int) string {
	return strings.TrimSpace(b.site.Parent + " " + strings.Join(b.command.Path[:segments], " "))
}

func flagPart(key, field string) Part { return Part{Field: "Flags", Key: key, FlagField: field} }

func (b *binder) path() {
	if b.site.Projected != "" {
		b.refuse(ContractBroken, Part{}, "operation %q has two projections in one tree, %q and %q; keep one, and give it Aliases",
			b.contract.Operation, b.site.Projected, b.name()).Projected = true
	}
	last := len(b.command.Path) - 1
	for i, segment := range b.command.Path {
		b.word(segment, i, Part{Field: "Path", Index: i})
	}
	for i, alias := range b.projection.Aliases {
		at := Part{Field: "Aliases", Index: i}
		if alias == b.command.Path[last] || slices.Contains(b.projection.Aliases[:i], alias) {
			b.refuse(CommandTaken, at, "%q has the name %q twice", b.name(), alias)
		} else {
			b.word(alias, last, at)
		}
	}
}

// word checks a name or alias of the command at one segment of the path.
func (b *binder) word(word string, segment int, at Part) {
	if !safe(word) {
		b.refuse(Unspellable, at, "%q cannot name a command of operation %q: a path segment or alias is one word of letters, digits and . _ : - that starts with a letter or digit",
			word, b.contract.Operation)
		return
	}
	for i, s := range b.site.Siblings {
		shared := at.Field == "Path" && s.Name == word && (s.Placeholder || segment < len(b.command.Path)-1)
		if s.Segment == segment && !shared && (s.Name == word || slices.Contains(s.Aliases, word)) {
			b.refuse(CommandTaken, at, "%q, which operation %q asks for, already runs the command %q; only one of them could be reached",
				strings.TrimSpace(b.prefix(segment)+" "+word), b.contract.Operation, s.Name).Sibling = &b.site.Siblings[i]
			return
		}
	}
}

func (b *binder) unknown(key string, at Part) {
	hint := "it takes no input"
	var keys []string
	for _, o := range b.command.Options {
		if Kebab(o.Key) == Kebab(key) || o.Name == key || strings.EqualFold(o.Key, key) {
			hint, keys = fmt.Sprintf("write %q", o.Key), nil
			break
		}
		keys = append(keys, o.Key)
	}
	if keys != nil {
		hint = "its keys are " + strings.Join(keys, ", ")
	}
	b.refuse(Unspellable, at, "%s of %q names %q, which is not a key of operation %q; %s", at.Field, b.name(), key, b.contract.Operation, hint)
}

func (b *binder) positionals() {
	var before *Option
	for i, key := range b.projection.Positionals {
		at := Part{Field: "Positionals", Index: i}
		o := b.command.Option(key)
		switch {
		case o == nil:
			b.unknown(key, at)
			continue
		case slices.Contains(b.command.Positionals, o):
			b.refuse(Unspellable, at, "Positionals of %q names %q twice", b.name(), key)
			continue
		case o.Repeated && i < len(b.projection.Positionals)-1:
			b.refuse(Unspellable, at, "%s of %q takes all the remaining words, so it must be the last positional", o, b.name())
		case before != nil && o.Required && !before.Required && !before.Repeated:
			b.refuse(Unspellable, at, "required %s of %q follows optional %s, which could then never be left out", o, b.name(), before)
		}
		before = o
		b.command.Positionals = append(b.command.Positionals, o)
	}
}
