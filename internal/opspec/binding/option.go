package binding

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/opspec/opschema"
)

// Option says how one key is spelled and read. Name and Description are final; Default is the projection's own.
//
// The fields of a nested struct are options too. They follow the struct's own, and their keys and names have dots.
type Option struct {
	Flag
	Schema *opschema.Schema // of the key
	// Path leads from the input to the key, if that is nested.
	Path []string
	// Type is that of one word: string, integer, number, boolean, duration, time or json.
	Type string
	// Choices are the values that one word may have, and Fallback is the key's value when the option is left out.
	// Both are for showing, so they are nil for a secret.
	Choices  []any
	Fallback any

	Repeated   bool // each word is an item of an array
	Pairs      bool // each word is key=value, a member of a map; Type is that of the value
	HasFields  bool // it is a struct whose fields are options
	Secret     bool // its words may have a secret in them
	Positional bool
	Required   bool // it needs a value, and has no default
	Relaxed    bool // the contract requires it, but the projection does not
}

// String is the option as messages and help spell it: --lane or <ticket>.
func (o *Option) String() string {
	if o.Positional {
		return "<" + o.Name + ">"
	}
	return "--" + o.Name
}

// KeyPath leads from the input to the option's key.
func (o *Option) KeyPath() []string {
	if o.Path == nil {
		return []string{o.Key}
	}
	return o.Path
}

// FileFlag is the name of the flag that reads the option's value from a file. It exists only if File is set.
func (o *Option) FileFlag() string { return o.Name + "-file" }

// MustBeTyped reports whether every command line needs the option itself, because its value has no other source.
func (o *Option) MustBeTyped() bool {
	return o.Required && !o.HasFields && o.Path == nil && o.Env == "" && !o.File
}

// Repeats reports whether the option takes several words, each of which adds to its value.
func (o *Option) Repeats() bool { return o.Repeated || o.Pairs && !o.Positional }

// TypeName is Type, except that it is key=value for a map, whose words are more than values.
func (o *Option) TypeName() string {
	if o.Pairs {
		return "key=value"
	}
	return o.Type
}

// FlagType follows pflag's names, which decide how help shows a flag and whether completion offers it twice.
func (o *Option) FlagType() string {
	name := o.Type
	switch {
	case o.Parse:
		name = "string"
	case name == "integer":
		name = "int"
	case name == "number":
		name = "float64"
	case name == "boolean":
		name = "bool"
	}
	switch {
	case o.Pairs:
		return "stringTo" + strings.ToUpper(name[:1]) + name[1:]
	case !o.Repeated:
		return name
	case o.Split == "" && (name == "string" || name == "json"):
		return name + "Array"
	}
	return name + "Slice"
}

// options makes an option of each key, and refuses the entries of Flags that name none.
func (b *binder) options() {
	b.command.Options = make([]Option, 0, len(b.contract.Input.Properties))
	b.addOptions(b.contract.Input, nil)
	var unknown []string
	for i := range b.projection.Flags {
		if key := b.projection.Flags[i].Key; b.command.Option(key) == nil {
			unknown = append(unknown, key)
		}
	}
	slices.Sort(unknown)
	for _, key := range unknown {
		b.unknown(key, flagPart(key, ""))
	}
}

// addOptions adds an option for each property of an object. The parent is nil for the input itself.
func (b *binder) addOptions(object *opschema.Schema, parent *Option) {
	for i := range object.Properties {
		property := &object.Properties[i]
		// The option is built in place, as it is large.
		b.command.Options = append(b.command.Options, Option{})
		last := len(b.command.Options) - 1
		o := &b.command.Options[last]
		if !b.spell(o, property, parent) {
			b.command.Options = b.command.Options[:last]
			continue
		}
		o.readWords()
		b.applyDefaults(o, property, parent)
		b.checkSources(o)
		o.HasFields = len(o.Schema.Properties) > 0 && o.Schema.Type() == opschema.Object && !o.Parse && !o.Inherit && !o.Positional
		if o.HasFields {
			b.addOptions(o.Schema, o)
		}
	}
}

// spell starts the option of a property. It declines a nested one that the projection does not mention and whose
// name cannot be used, since the JSON of the struct can still give that.
func (b *binder) spell(o *Option, property *opschema.Property, parent *Option) (ok bool) {
	key := property.Name
	if parent != nil {
		key, o.Path = parent.Key+"."+key, append(slices.Clip(parent.KeyPath()), key)
		if b.contract.Input.Property(key) != nil || b.command.Option(key) != nil {
			return false
		}
	}
	for i := range b.projection.Flags {
		if b.projection.Flags[i].Key == key {
			o.Flag, ok = b.projection.Flags[i], true
		}
	}
	o.Key, o.Schema, o.Positional = key, property.Schema, slices.Contains(b.projection.Positionals, key)
	o.Secret = o.Schema.HoldsSecret() || parent != nil && parent.Schema.Secret()
	if o.Name == "" {
		if o.Name = Kebab(property.Name); parent != nil {
			o.Name = parent.Name + "." + o.Name
		}
	}
	if o.Description == "" {
		// pflag takes a word in backquotes for the name of the value, which text written for a schema does not mean.
		o.Description = strings.ReplaceAll(property.Description, "`", "'")
	}
	if ok || parent == nil || o.Positional {
		return true
	}
	name, earlier := o.Name, b.command.Options[:len(b.command.Options)-1]
	taken := slices.ContainsFunc(earlier, func(other Option) bool { return other.Name == name })
	return isKebab(name) && !taken && b.inherited(name) == nil
}

// readWords decides what one word of the option stands for.
func (o *Option) readWords() {
	word := o.Schema
	switch item := word.Items.Type(); {
	case word.Type() == opschema.Array && item.Name() != "" && item != opschema.Array:
		o.Repeated, word = true, word.Items
	case word.IsMap() && !o.Parse:
		if o.Pairs, word = true, word.Additional; word.Type() == 0 { // a map of anything takes its values as they are typed
			o.Type = "string"
			return
		}
	}
	switch word.Type() {
	case opschema.String, opschema.Integer, opschema.Number, opschema.Boolean:
		o.Type = word.Type().Name()
	default:
		o.Type = "json"
		return
	}
	switch word.Form {
	case opschema.Duration:
		o.Type = "duration"
	case opschema.Time:
		o.Type = "time"
	}
	if !o.Secret {
		o.Choices = word.Enum
	}
	if slices.Contains(o.Choices, nil) {
		o.Choices = slices.DeleteFunc(slices.Clone(o.Choices), func(v any) bool { return v == nil })
	}
}

// applyDefaults decides whether the option is required and what it falls back on, and refuses a departure from the contract.
func (b *binder) applyDefaults(o *Option, property *opschema.Property, parent *Option) {
	o.Relaxed = property.Required && (o.Optional || o.Default != nil)
	o.Required = property.Required && !o.Relaxed && property.Default == nil && (parent == nil || parent.Required)
	o.Fallback = property.Default
	if parent != nil {
		if members, _ := parent.Fallback.(map[string]any); members[property.Name] != nil {
			o.Fallback = members[property.Name]
		}
	}
	var misfit string
	if o.Default != nil {
		o.Default, _ = o.Schema.FromGo(opschema.Clone(o.Default))
		o.Fallback, misfit = o.Default, o.Schema.Misfit(o.Default)
	}
	if o.Secret {
		o.Fallback = nil
	}
	switch {
	case misfit != "":
		b.refuse(ContractBroken, flagPart(o.Key, "Default"), "the default of %s of %q does not fit key %q: %s", o.String(), b.name(), o.Key, misfit)
	case o.Relaxed && !b.projection.MapInput:
		field, verb := "Default", "gives it a default"
		if o.Optional {
			field, verb = "Optional", "makes it optional"
		}
		b.refuse(ContractBroken, flagPart(o.Key, field), "operation %q requires key %q, but %q %s and has no MapInput; add MapInput, or make the key optional in the operation",
			b.contract.Operation, o.Key, b.name(), verb)
	}
}

// checkSources refuses the ways of reading a value that cannot work.
func (b *binder) checkSources(o *Option) {
	if o.Split != "" && !o.Repeated && !o.Pairs {
		b.refuse(Unspellable, flagPart(o.Key, "Split"), "%s of %q has Split, but key %q is not a list of words", o.String(), b.name(), o.Key)
	}
	if strings.ContainsFunc(o.Env, func(r rune) bool { return r != '_' && (r > 'z' || !alphanumeric(byte(r))) }) {
		b.refuse(Unspellable, flagPart(o.Key, "Env"), "%q cannot name the environment variable of %s of %q: a name is letters, digits and underscores", o.Env, o.String(), b.name())
	}
}
