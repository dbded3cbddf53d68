package goflags

import (
	"cmp"
	"go/token"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/model"
)

// field is a struct that is scanned, or a field of one.
type field struct {
	typ *ir.Type
	ptr *eval.Ptr
	tag tag
	at  ir.Loc
	// within is the declaration that spells typ out, if it has no name.
	within *ir.Decl
}

// scanner reads one struct and all that it holds.
type scanner struct {
	*Library
	active []*ir.Type
	count  int
}

// scan gives the group p the options of the struct that data points to. Commands go to owner, unless that is nil.
func (p *part) scan(data eval.Value, owner *part) {
	l := p.lib
	p.data = data
	l.Do(data, func(v eval.Value) {
		box, ok := v.(*eval.Box)
		if !ok || box.Type.Elem == nil {
			if v != (eval.Nil{}) {
				p.open.Add(l.OpenedBy("its struct is not known"))
			}
			return
		}
		f := field{typ: box.Type.Elem, at: l.Here().Site()}
		if f.ptr, ok = box.Value.(*eval.Ptr); !ok {
			f.ptr = l.NewPtr(eval.Lost())
			l.Escape(box.Value)
		}
		// Positions in a type without a name are relative to the file that made the value.
		if s, ok := l.Load(f.ptr).(*eval.Struct); ok && f.typ.Name == "" && s.Type.Identical(f.typ) {
			f.typ, f.within = s.Type, s.At.Decl
		}
		(&scanner{Library: l}).structure(p, owner, f)
	})
}

// fields returns those of the struct f that the library looks at, and whether they are known.
func (s *scanner) fields(f field) (fields []field, names []string, known bool) {
	shape, decl := s.Shape(f.typ)
	if s.count++; shape == nil || s.count > limit.Repeats.Value || slices.ContainsFunc(s.active, f.typ.Identical) {
		return nil, nil, false
	}
	decl = cmp.Or(decl, f.within)
	for _, sf := range shape.Fields {
		inner := field{typ: sf.Type, tag: parseTag(string(sf.Tag)), at: f.at, within: decl}
		if !sf.Embedded && !token.IsExported(sf.Name) || inner.tag.get("no-flag") != "" || sf.Tag == "" && sf.Type.Base().Kind != reflect.Struct && f.tag.get("positional-args") == "" {
			continue
		}
		if at := (ir.Loc{Decl: decl, Pos: sf.Pos}); at.Valid() {
			inner.at = at
		}
		inner.ptr = s.FieldPointer(f.ptr, sf.Name, sf.Type)
		fields, names = append(fields, inner), append(names, sf.Name)
	}
	return fields, names, true
}

func (s *scanner) structure(group, owner *part, f field) {
	fields, _, known := s.fields(f)
	if !known && !f.tag.names() && !library.Standard(cmp.Or(f.typ.PkgPath(), ".")) {
		group.open.Add(s.OpenedBy("a part of its struct is not known"))
	}
	s.active = append(s.active, f.typ)
	for _, inner := range fields {
		if inner.tag.names() || inner.tag.get("ini-name") != "" {
			s.option(group, inner)
		} else if inner.typ.Base().Kind == reflect.Struct {
			s.nested(group, owner, s.target(inner))
		}
	}
	s.active = s.active[:len(s.active)-1]
}

// target returns the struct that a field is or points to. The library makes one for a nil pointer, and keeps it if it has options.
func (s *scanner) target(f field) field {
	if f.typ.Kind != reflect.Pointer {
		return f
	}
	f.typ = f.typ.Elem
	if ptr, ok := s.Load(f.ptr).(*eval.Ptr); ok {
		f.ptr = ptr
	} else {
		s.Escape(f.ptr)
		f.ptr = s.NewPtr(eval.Zero(f.typ))
	}
	return f
}

// nested reads a struct in another: the arguments, a command, a group, or just more of the same group.
func (s *scanner) nested(group, owner *part, f field) {
	text := func(key string) eval.Value { return &eval.Const{Text: f.tag.get(key), At: f.at} }
	set := func(ptr *eval.Ptr, name string, v eval.Value) { s.StoreField(ptr, []string{name}, v, f.at) }
	given := func(key string) eval.Value { return eval.Truth(f.tag.get(key) != "") }
	switch {
	case owner != nil && f.tag.get("positional-args") != "":
		s.positionals(owner, f)
		return
	case owner != nil && f.tag.get("command") != "":
		owner = s.newPart(owner, text("command"), text("description"), text("long-description"))
		group, owner.data = owner, &eval.Box{Type: ir.PointerTo(f.typ), Value: f.ptr}
		aliases := s.NewSlice()
		for _, alias := range f.tag["alias"] {
			aliases = s.Append(aliases, &eval.Const{Text: alias, At: f.at})
		}
		set(owner.command, "Aliases", aliases)
		set(owner.command, "SubcommandsOptional", given("subcommands-optional"))
		set(owner.command, "PassAfterNonOption", given("pass-after-non-option"))
		set(owner.group, "Hidden", given("hidden"))
	case f.tag.get("group") != "":
		group, owner = group.addGroup(text("group"), text("description")), nil
		set(group.group, "Namespace", text("namespace"))
		set(group.group, "EnvNamespace", text("env-namespace"))
		set(group.group, "Hidden", given("hidden"))
	}
	s.structure(group, owner, f)
}

func (s *scanner) name(f field, text string) model.Name {
	return model.Name{Text: text, Known: true, Place: model.Place{At: f.at, Trace: s.Trace}}
}

func (s *scanner) option(group *part, f field) {
	value := s.Load(f.ptr)
	s.Callback(value)
	if s.Bind(f.ptr); !f.tag.names() {
		return
	}
	flag := s.newFlag(s.name(f, f.tag.get("long")), s.name(f, f.tag.get("short")), f.typ)
	flag.Usage, flag.Choices = s.name(f, f.tag.get("description")), f.tag["choice"]
	var defaults []model.Name
	for _, text := range f.tag["default"] {
		defaults = append(defaults, s.name(f, text))
	}
	if flag.Default = adapter.TextDefault(flag.Type, defaults...); defaults == nil && f.typ.Kind != reflect.Func {
		flag.Default = s.FlagDefault(value, flag.Type)
	}
	flag.Required = f.tag.on("required") && defaults == nil // a default counts as given
	if f.tag.on("hidden") {
		flag.Hidden = model.Yes
	}
	if f.tag.on("optional") && flag.Implied.Is("") {
		flag.Implied = s.name(f, strings.Join(f.tag["optional-value"], ","))
		flag.Implied.Known = flag.Implied.Text != ""
	}
	if variable := f.tag.get("env"); variable != "" {
		flag.Env = []model.Name{s.name(f, variable)}
	}
	group.options = append(group.options, option{flag, s.Guard})
}

// newFlag returns an option that sets a variable of type t.
func (l *Library) newFlag(long, short model.Name, t *ir.Type) *model.Flag {
	flag := adapter.FlagWith(long, short, flagType(t))
	flag.Target = model.UnknownTarget
	item := t.Base()
	for item.Kind == reflect.Slice && item.Elem != nil {
		item = item.Elem.Base()
	}
	switch {
	case l.HasMethod(item, "UnmarshalFlag", false):
	case item.Kind == reflect.Bool:
		flag.Implied.Text = "true"
	case item.Name != "" && (item.Kind == reflect.Func || item.Kind == reflect.Slice), item.Kind == reflect.Invalid:
		flag.Implied = model.Name{}
	}
	return flag
}

func flagType(t *ir.Type) string {
	switch t = t.Base(); {
	case t.Name == library.GoFlags+".Filename":
		return "string"
	case t.Kind != reflect.Func || t.Name != "":
		return adapter.FlagType(t)
	case len(t.Args) == 0:
		return "boolfunc"
	}
	return "func"
}

// addOption models AddOption.
func (p *part) addOption(o, data eval.Value) {
	l, t := p.lib, ir.Basic(reflect.Invalid)
	if box, ok := data.(*eval.Box); ok {
		t = box.Type
	}
	field := func(name string) eval.Value { return l.Field(o, name, nil) }
	flag := l.newFlag(l.Name(field("LongName")), l.Letter(field("ShortName")), t)
	flag.Usage, flag.Hidden = l.Name(field("Description")), l.On(field("Hidden"))
	defaults, all := l.Names(field("Default"))
	if !all {
		defaults = []model.Name{{}}
	}
	flag.Default, flag.Required = adapter.TextDefault(flag.Type, defaults...), l.On(field("Required")) == model.Yes && defaults == nil
	if l.SetChoices(flag, field("Choices")); l.On(field("OptionalArgument")) != model.No {
		flag.Implied = model.Name{}
	}
	if variable := l.Name(field("EnvDefaultKey")); !variable.Is("") {
		flag.Env = []model.Name{variable}
	}
	l.Bind(data)
	l.Callback(data)
	p.options = append(p.options, option{flag, l.Guard})
}

// positionals reads the struct of a command's arguments. The library hands those that are left over to the program.
func (s *scanner) positionals(owner *part, f field) {
	fields, names, known := s.fields(f)
	owner.args.Partial = owner.args.Partial || !known || s.Guard != owner.when
	for i, arg := range fields {
		flag := model.NewFlag(s.name(arg, cmp.Or(arg.tag.get("positional-arg-name"), names[i])), flagType(arg.typ))
		flag.Usage, flag.Implied, flag.Target = s.name(arg, arg.tag.get("description")), model.NoText, model.UnknownTarget
		s.Bind(arg.ptr)
		least, rest, taken := 0, arg.typ.Kind == reflect.Slice, len(owner.positionals)
		from, to, _ := strings.Cut(arg.tag.get("required"), "-")
		if n, err := strconv.Atoi(from); err == nil && rest {
			least = n
		} else if from != "" || !rest && f.tag.get("required") != "" {
			least = 1
		}
		if most, err := strconv.Atoi(to); err == nil && rest {
			owner.args.Max = taken + most
		}
		if flag.Required = least > 0; flag.Required {
			owner.args.Min = taken + least
		}
		owner.positionals = append(owner.positionals, model.Positional{Flag: flag, When: s.Guard, Repeated: rest})
	}
}

// tag holds the values of each key of a struct tag, in which a key may come several times.
type tag map[string][]string

func parseTag(text string) tag {
	t := tag{}
	for {
		key, rest, _ := strings.Cut(strings.TrimLeft(text, " "), ":")
		quoted, err := strconv.QuotedPrefix(rest)
		if err != nil {
			return t
		}
		value, _ := strconv.Unquote(quoted) // it has just been found to be valid
		t[key], text = append(t[key], value), rest[len(quoted):]
	}
}

// get returns the last value of a key.
func (t tag) get(key string) string {
	if values := t[key]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

func (t tag) on(key string) bool {
	return !slices.Contains([]string{"", "false", "no", "0"}, t.get(key))
}

// names reports whether the field is an option.
func (t tag) names() bool { return t.get("long") != "" || t.get("short") != "" }
