package binding

import (
	"cmp"
	"slices"
	"strings"
)

// automatic are the flags that opcobra adds. The last is added only to a command that confirms.
var automatic = []string{"json", "ndjson", "yes"}

// spelled is a long name that an option has taken.
type spelled struct {
	name   string
	option *Option
	field  string // of the op.Flag that gives the name
	index  int    // in Aliases
}

func (s spelled) part() Part {
	return Part{Field: "Flags", Key: s.option.Key, FlagField: s.field, Index: s.index}
}

func (b *binder) automatic() []string {
	if b.command.Confirm {
		return automatic
	}
	return automatic[:2]
}

func (b *binder) inherited(name string) *InheritedFlag {
	if i := slices.IndexFunc(b.site.Inherited, func(f InheritedFlag) bool { return f.Name == name }); i >= 0 {
		return &b.site.Inherited[i]
	}
	return nil
}

// spellings checks every final name and shorthand against each other and against the ancestors' flags.
func (b *binder) spellings() {
	b.command.Automatic = b.automatic()
	for _, name := range b.automatic() {
		f := b.inherited(name)
		if f == nil {
			continue
		}
		b.command.Automatic = slices.DeleteFunc(slices.Clone(b.command.Automatic), func(own string) bool { return own == name })
		if f.Type != "bool" && f.Type != "" {
			b.refuse(Reserved, Part{}, "%q needs its automatic --%s, but inherits a %s flag of that name from %q; only a bool can be shared",
				b.name(), name, f.Type, f.Owner).Inherited = f
		}
	}
	taken := make([]spelled, 0, 16)
	for i := range b.command.Options {
		o := &b.command.Options[i]
		own := spelled{o.Name, o, "Name", 0}
		if o.File && isKebab(o.Name) {
			file := spelled{o.FileFlag(), o, "File", 0}
			b.long(file, taken)
			taken = append(taken, file)
		}
		if o.Positional {
			b.kebab(own)
			b.positional(o)
			continue
		}
		usable := b.long(own, taken)
		taken = append(taken, own)
		if o.Inherit {
			if usable {
				b.inherit(o, b.command.Options[:i])
			}
			continue
		}
		for j, alias := range o.Aliases {
			b.long(spelled{alias, o, "Aliases", j}, taken)
			taken = append(taken, spelled{alias, o, "Aliases", j})
		}
		if o.Short != "" {
			b.short(o, b.command.Options[:i])
		}
	}
}

func (b *binder) kebab(s spelled) bool {
	if isKebab(s.name) {
		return true
	}
	hint := "use lower-case ASCII letters and digits, with single hyphens between them"
	if better := Kebab(s.name); isKebab(better) {
		hint = `write "` + better + `"`
	}
	b.refuse(Unspellable, s.part(), "%q spells key %q as %q, which is not kebab-case; %s", b.name(), s.option.Key, s.name, hint)
	return false
}

// long reports whether a long name can be used.
func (b *binder) long(s spelled, taken []spelled) bool {
	if !b.kebab(s) {
		return false
	}
	key := s.option.Key
	if s.name == "help" || s.name == "version" || slices.Contains(b.automatic(), s.name) {
		b.refuse(Reserved, s.part(), "--%s of %q, for key %q, is an automatic flag; give the key another spelling in Flags", s.name, b.name(), key)
		return false
	}
	if i := slices.IndexFunc(taken, func(t spelled) bool { return t.name == s.name }); i >= 0 {
		b.refuse(NameTaken, s.part(), "--%s of %q spells key %q, and already spells key %q", s.name, b.name(), key, taken[i].option.Key).Other = new(taken[i].part())
		return false
	}
	if f := b.inherited(s.name); f != nil && (!s.option.Inherit || s.field != "Name") {
		b.refuse(NameTaken, s.part(), "--%s of %q, for key %q, shadows the persistent flag of %q; set Inherit to read that flag, or use another spelling",
			s.name, b.name(), key, f.Owner).Inherited = f
		return false
	}
	return true
}

func (b *binder) short(o *Option, earlier []Option) {
	at := flagPart(o.Key, "Short")
	if len(o.Short) != 1 || !alphanumeric(o.Short[0]) {
		b.refuse(BadShorthand, at, "shorthand %q of %s of %q is not one ASCII letter or digit", o.Short, o, b.name())
		return
	}
	if o.Short == "h" {
		b.refuse(Reserved, at, "-h of %q, for %s, is the shorthand of the automatic --help", b.name(), o)
		return
	}
	for i := range earlier {
		if other := &earlier[i]; other.Short == o.Short && !other.Positional && (!other.Inherit || b.inherited(other.Name) == nil) {
			b.refuse(ShorthandTaken, at, "-%s of %q is the shorthand of both %s and %s", o.Short, b.name(), other, o).Other = new(flagPart(other.Key, "Short"))
			return
		}
	}
	for i := range b.site.Inherited {
		// A flag that is shadowed, by a nearer ancestor's or by this one, never joins the command's set.
		if f := &b.site.Inherited[i]; f.Short == o.Short && f.Name != o.Name && b.inherited(f.Name) == f {
			b.refuse(ShorthandInherited, at, "-%s of %q, for %s, is also the shorthand of --%s, inherited from %q", o.Short, b.name(), o, f.Name, f.Owner).Inherited = f
			return
		}
	}
}

// positional refuses the settings that only a flag can have.
func (b *binder) positional(o *Option) {
	if field := cmp.Or(when(o.Short != "", "Short"), when(len(o.Aliases) > 0, "Aliases"), when(o.Inherit, "Inherit")); field != "" {
		b.refuse(Unspellable, flagPart(o.Key, field), "%s of %q is a positional, so it cannot have %s", o, b.name(), field)
	}
}

func (b *binder) inherit(o *Option, earlier []Option) {
	at := flagPart(o.Key, "Inherit")
	switch f := b.inherited(o.Name); {
	case len(o.Aliases) > 0:
		b.refuse(Unspellable, flagPart(o.Key, "Aliases"), "%q inherits %s, so it cannot give it its own Aliases", b.name(), o)
	case f == nil && !b.site.Open:
		b.refuse(Unspellable, at, "%q inherits %s, but no ancestor has that persistent flag; define it, and attach the parent, before Mount", b.name(), o)
	case f == nil:
		if o.Short != "" {
			b.short(o, earlier)
		}
	case o.Short != "" && o.Short != f.Short:
		b.refuse(Unspellable, flagPart(o.Key, "Short"), "%q inherits %s from %q, so it cannot give it its own Short", b.name(), o, f.Owner).Inherited = f
	case !fills(f.Type, o):
		b.refuse(Unspellable, at, "%q inherits %s from %q, but a %s flag cannot fill key %q", b.name(), o, f.Owner, f.Type, o.Key).Inherited = f
	}
}

// fills reports whether some value of a flag of that pflag type could be read as the option's.
func fills(flagType string, o *Option) bool {
	switch {
	case strings.HasSuffix(flagType, "Slice") || strings.HasSuffix(flagType, "Array"):
		return o.Repeated || o.Pairs
	case strings.HasPrefix(flagType, "stringTo"):
		return o.Pairs || o.Parse || o.Type == "string"
	case o.Parse || o.Type == "string" && !o.Pairs:
		return true
	case o.Type == "duration" && flagType == "duration":
		return !o.Pairs
	case flagType == "bool":
		return o.Type == "boolean" || o.Type == "json"
	}
	return flagType != "duration"
}

func when(condition bool, s string) string {
	if condition {
		return s
	}
	return ""
}
