package binding

import (
	"fmt"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/opspec/shape"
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

func (b *binder) options() {
	keys := b.contract.Input.Properties
	b.command.Options = make([]Option, len(keys))
	for i, key := range keys {
		b.command.Options[i] = b.option(key)
	}
	var unknown []string
	for _, f := range b.projection.Flags {
		if b.command.Option(f.Key) == nil {
			unknown = append(unknown, f.Key)
		}
	}
	slices.Sort(unknown)
	for _, key := range unknown {
		b.unknown(key, flagPart(key, ""))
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

func (b *binder) option(key shape.Property) Option {
	f := Flag{Key: key.Name}
	if i := slices.IndexFunc(b.projection.Flags, func(f Flag) bool { return f.Key == key.Name }); i >= 0 {
		f = b.projection.Flags[i]
	}
	o := Option{Flag: f, Shape: key.Shape, Positional: slices.Contains(b.projection.Positionals, key.Name)}
	if o.Name == "" {
		o.Name = Kebab(key.Name)
	}
	if o.Description == "" {
		// pflag takes a word in backquotes for the name of the value, which text written for a schema does not mean.
		o.Description = strings.ReplaceAll(key.Description, "`", "'")
	}
	o.Relaxed = key.Required && (f.Optional || f.Default != nil)
	o.Required = key.Required && !o.Relaxed && key.Default == nil

	word := key.Shape
	if item := key.Items.Type(); key.Type() == "array" && item != "" && item != "array" {
		o.Repeated, word = true, key.Items
	}
	switch o.Type = word.Type(); o.Type {
	case "string", "integer", "number", "boolean":
		o.Choices = word.Enum
		if slices.Contains(o.Choices, nil) {
			o.Choices = slices.DeleteFunc(slices.Clone(o.Choices), func(v any) bool { return v == nil })
		}
	default:
		o.Type = "json"
	}

	var misfit string
	if f.Default != nil {
		misfit = key.Misfit(f.Default)
	}
	switch {
	case misfit != "":
		b.refuse(ContractBroken, flagPart(o.Key, "Default"), "the default of %s of %q does not fit key %q: %s", o.String(), b.name(), o.Key, misfit)
	case o.Relaxed && !b.projection.MapInput:
		field, verb := "Default", "gives it a default"
		if f.Optional {
			field, verb = "Optional", "makes it optional"
		}
		b.refuse(ContractBroken, flagPart(o.Key, field), "operation %q requires key %q, but %q %s and has no MapInput; add MapInput, or make the key optional in the operation",
			b.contract.Operation, o.Key, b.name(), verb)
	}
	if f.Split != "" && !o.Repeated {
		b.refuse(Unspellable, flagPart(o.Key, "Split"), "%s of %q has Split, but key %q is not a list of words", o.String(), b.name(), o.Key)
	}
	return o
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
