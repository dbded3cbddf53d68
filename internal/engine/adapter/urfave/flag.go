package urfave

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/opvet/opvet/internal/engine/adapter/literal"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

// flag is a value of one of the library's flag types, or of the program's own.
type flag struct {
	*model.Flag
	lib                 *Library
	complete            bool // all of its aliases are known
	action, destination eval.Value
}

type flagKey struct {
	value *eval.Struct
	name  eval.Value
	typed bool
}

func (f *flag) bind() { f.lib.Bind(f.destination) }

// eachFlag calls f with each of a command's flags, and reports whether there may be others.
func (l *Library) eachFlag(c *literal.Command, f func(*flag)) (open bool) {
	each := func(list eval.Value, f func(eval.Value)) {
		if l.Items(list, f) {
			open = true
		}
	}
	one := func(v eval.Value) {
		if !l.flagsOf(v, f) {
			open = true
		}
	}
	each(c.Field("Flags"), one)
	each(c.Field("MutuallyExclusiveFlags"), func(group eval.Value) {
		each(l.Field(group, "Flags", nil), func(list eval.Value) { each(list, one) })
	})
	return open
}

// flagsOf calls f with each flag that the interface value v may be, and reports whether all of them are known.
func (l *Library) flagsOf(v eval.Value, f func(*flag)) (known bool) {
	known = true
	l.Do(v, func(v eval.Value) {
		box, ok := v.(*eval.Box)
		if !ok {
			known = known && (v == eval.Nil{} || v == ownFlag{})
			return
		}
		t, ptr, typed := box.Type.Base(), box.Value, true
		if t.PkgPath() != l.Path {
			// A type that embeds one of the library's flags is that flag, as far as it keeps its methods.
			promoted := func(method string) (*eval.Func, bool) {
				fn, ok := l.Method(v, method).(*eval.Func)
				return fn, ok && strings.HasPrefix(fn.Sym, l.Path+".")
			}
			names, embeds := promoted(l.namesMethod())
			if !embeds {
				f(l.foreignFlag(v))
				return
			}
			_, gets := promoted("Get")
			_, applies := promoted("Apply")
			t = &ir.Type{Name: strings.TrimSuffix(names.Sym, "."+l.namesMethod()), Args: names.Types}
			ptr, typed = names.Recv, gets && (applies || !l.v2) || box.Type.Base().PkgPath() == l.Path+"/altsrc"
		}
		if t.ShortName() == "SliceFlag" {
			t, ptr = t.Args[0].Base(), l.Field(l.Load(ptr), "Target", nil)
		}
		l.Do(l.flagValue(ptr), func(v eval.Value) {
			s, ok := v.(*eval.Struct)
			if !ok {
				known = false
				return
			}
			l.Do(l.Field(s, "Name", nil), func(name eval.Value) { f(l.describe(flagKey{s, name, typed}, t)) })
		})
	})
	return known
}

// namesMethod is the method that gives the spellings of a flag.
func (l *Library) namesMethod() string {
	if l.v1 {
		return "GetName"
	}
	return "Names"
}

// flagValue returns the struct of a flag, which v1 also takes by value.
func (l *Library) flagValue(v eval.Value) eval.Value {
	if _, byValue := v.(*eval.Struct); byValue {
		return v
	}
	return l.Load(v)
}

func (l *Library) describe(key flagKey, t *ir.Type) *flag {
	if f := l.flags[key]; f != nil && f.complete && f.Name.Known {
		return f
	}
	field := func(name string) eval.Value { return l.Field(key.value, name, nil) }
	aliases, complete := l.texts(field("Aliases"))
	names := append([]eval.Value{key.name}, aliases...)
	if l.v1 {
		names, complete = l.spellingsV1(key.name)
	}
	if t.ShortName() == "BoolWithInverseFlag" {
		prefix := l.Name(field("InversePrefix"))
		if prefix.Is("") {
			prefix = l.Name(l.Variable(l.Path + ".DefaultInverseBoolPrefix"))
		}
		complete = complete && prefix.Known && l.Name(key.name).Known
		for _, name := range names {
			if text, ok := eval.Text(name); ok && prefix.Known {
				names = append(names, text.Derive(prefix.Text+text.Text))
			}
		}
	}
	typeName := ""
	if key.typed {
		typeName = flagType(t)
	}
	f := l.spelled(names, complete, typeName)
	f.action, f.destination = field("Action"), field("Destination")
	f.Usage, f.Required = l.Name(field("Usage")), field("Required") == eval.Truth(true)
	f.Local = !l.v2 && !l.off(field("Local")) || l.before("v3.0.0-beta1") && !l.v2 && field("Persistent") != eval.Truth(true)
	f.Hidden, f.Deprecated, f.Env = l.On(field("Hidden")), l.Name(field("Deprecated")), l.environment(key.value)
	switch f.Type {
	case "":
		f.Choices = l.Choices(l.Method(field("Value"), "Set"), false)
	case "string":
		f.Choices = l.Choices(field("Validator"), false)
	}
	f.Default = l.FlagDefault(field("Value"), f.Type)
	if t.ShortName() == "BoolTFlag" {
		f.Default = jsonv.NewBool(true)
	}
	f.watch(field("Value"))
	l.flags[key] = f
	return f
}

// foreignFlag describes a flag of a type that the library does not have. Whether it is passed down is not looked into.
func (l *Library) foreignFlag(v eval.Value) *flag {
	spell := l.texts
	if l.v1 {
		spell = l.spellingsV1
	}
	names, complete := spell(l.Call(l.Method(v, l.namesMethod()), 1))
	if len(names) == 0 {
		names, complete = []eval.Value{eval.Lost()}, false
	}
	l.Escape(v)
	f := l.spelled(names, complete, "")
	f.Local, f.Usage, f.Hidden, f.Env = !l.v2, model.Name{}, model.Unsure, []model.Name{{}}
	// The library has had the flag since another command listed it, and that changes its value but not its names.
	if ptr, ok := eval.Unbox(v).(*eval.Ptr); ok && len(ptr.Path) == 0 {
		if !f.Name.Known && l.foreign[ptr.Cell] != nil {
			return l.foreign[ptr.Cell]
		}
		l.foreign[ptr.Cell] = f
	}
	return f
}

// spelled returns a flag with the given name and aliases.
func (l *Library) spelled(names []eval.Value, complete bool, flagType string) *flag {
	f := &flag{lib: l, action: eval.Nil{}, destination: eval.Nil{}}
	f.Flag = model.NewFlag(l.Name(names[0]), flagType)
	f.Target = model.UnknownTarget
	f.complete = complete
	for i, v := range names {
		name := l.Name(v)
		l.defined[name.At] = true
		if end := strings.IndexAny(name.Text, ", "); end >= 0 {
			f.Written = append(f.Written, name)
			name.Text, name.Literal = name.Text[:end], false
		}
		letter := utf8.RuneCountInString(name.Text) == 1
		switch {
		case i == 0:
			f.Name = name
		case letter && !f.Short.Given():
			f.Short = name
			continue
		default:
			f.Aliases = append(f.Aliases, name)
		}
		if letter {
			f.Letters = append(f.Letters, name)
		}
	}
	return f
}

// names models the method Names of a flag.
func (l *Library) names(c *eval.Call) eval.Value {
	s, ok := c.Load(c.Args[0]).(*eval.Struct)
	if !ok || !strings.HasSuffix(s.Type.ShortName(), "Flag") && s.Type.ShortName() != "FlagBase" ||
		slices.Contains([]string{"SliceFlag", "BoolWithInverseFlag"}, s.Type.ShortName()) {
		return c.Lost()
	}
	names := c.NewSlice()
	add := func(v eval.Value) { names = c.Append(names, l.list(v)) }
	add(c.Field(s, "Name", ir.Basic(reflect.String)))
	open := c.Items(c.Field(s, "Aliases", nil), add)
	names.Open = open
	return names
}

// list returns a flag's name as the library hands it to code that goes through some flags.
func (l *Library) list(name eval.Value) eval.Value {
	text, ok := eval.Text(name)
	if !ok {
		return name
	}
	listed := *text
	l.listed[&listed] = true
	return &listed
}

// flagType names the type of a flag as pflag would, or is empty when that depends on a value of the program's.
func flagType(t *ir.Type) string {
	if !strings.HasSuffix(t.ShortName(), "Base") || len(t.Args) != 3 {
		word := strings.TrimSuffix(t.ShortName(), "Flag")
		return cmp.Or(map[string]string{"Path": "string", "BoolWithInverse": "bool"}[word], getters[word])
	}
	switch value := t.Args[0]; {
	case value.Name == "time.Duration":
		return "duration"
	case value.Name == "time.Time":
		return "time"
	case value.Name != "" || value.Kind == reflect.Invalid || t.Args[2].PkgPath() != t.PkgPath():
		return ""
	case value.Kind == reflect.Slice && value.Elem.Name == "":
		return value.Elem.Kind.String() + "Slice"
	case value.Kind == reflect.Map && value.Elem.Name == "" && value.Elem.Kind == reflect.String:
		return "stringToString"
	case value.Kind <= reflect.Float64 || value.Kind == reflect.String:
		return value.Kind.String()
	}
	return ""
}
