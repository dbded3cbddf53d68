package goflags

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

// scan gives g the options of the struct that data points to and, if so asked, its arguments and commands. It returns g.
func (g *group) scan(data eval.Value, commands bool) *group {
	if !g.lib.Reflection().Structs(data, func(m adapter.Member) { g.structure(m, commands, g == g.Self) }) {
		g.Opens(g.lib.OpenedBy("its struct is not known"))
	}
	return g
}

// structure reads a struct, which may be the one that executes g's command.
func (g *group) structure(m adapter.Member, commands, executes bool) {
	l := g.lib
	fields, known := m.Fields()
	if !known && !library.Standard(cmp.Or(m.Type.PkgPath(), ".")) {
		g.Opens(l.OpenedBy("a part of its struct is not known"))
	}
	for _, f := range fields {
		switch tag := f.Tags(); {
		case tag.Last("no-flag") != "":
		case tag.Last("long") != "" || tag.Last("short") != "":
			g.option(f, tag)
		case tag.Last("ini-name") != "":
			f.Bind(nil)
		case f.Type.Base().Kind == reflect.Struct:
			g.nested(f.Target(false), tag, commands)
		}
	}
	if executes {
		g.addExecute(m)
	}
}

// addExecute adds the hook of the command's struct. A parser's CommandHandler gets the struct and the arguments first.
func (g *group) addExecute(m adapter.Member) {
	l := g.lib
	g.data = append(g.data, m.Ptr)
	for _, method := range m.Methods("Execute", "Usage") {
		g.Hook(method, func() {
			if sig, _ := l.Signature(method); sig != nil && len(sig.Args) == 1 {
				args := l.AnyArguments(&g.Overrun)
				args.Vague = g.Root().Self.handled
				l.Call(method, 1, args.Value)
			}
		})
	}
}

// nested reads a struct in another: the arguments, a command, a group, or just more of the same group.
func (g *group) nested(f adapter.Member, tag adapter.Tags, commands bool) {
	l := g.lib
	text := func(key string) eval.Value { return &eval.Const{Text: tag.Last(key), At: f.At} }
	set := func(ptr *eval.Ptr, name string, v eval.Value) { l.StoreField(ptr, []string{name}, v, f.At) }
	given := func(key string) eval.Value { return eval.Truth(tag.Last(key) != "") }
	switch {
	case commands && tag.Last("positional-args") != "":
		g.positionals(f, tag.Last("required") != "")
	case commands && tag.Last("command") != "":
		g = l.newCommand(g.Node, text("command"), text("description"), text("long-description"))
		aliases := l.NewSlice()
		for _, alias := range tag["alias"] {
			aliases = l.Append(aliases, &eval.Const{Text: alias, At: f.At})
		}
		set(g.Ptr, "Aliases", aliases)
		set(g.Ptr, "SubcommandsOptional", given("subcommands-optional"))
		set(g.Ptr, "PassAfterNonOption", given("pass-after-non-option"))
		set(g.ptr, "Hidden", given("hidden"))
		g.structure(f, true, true)
	case tag.Last("group") != "":
		g = g.addGroup(text("group"), text("description"))
		set(g.ptr, "Namespace", text("namespace"))
		set(g.ptr, "EnvNamespace", text("env-namespace"))
		set(g.ptr, "Hidden", given("hidden"))
		g.structure(f, false, false)
	default:
		g.structure(f, commands, false)
	}
}

func (g *group) option(f adapter.Member, tag adapter.Tags) {
	on := func(key string) bool { return !slices.Contains([]string{"", "false", "no", "0"}, tag.Last(key)) }
	flag := g.newOption(f.Text(tag.Last("long")), f.Text(tag.Last("short")), f.Text(tag.Last("env")), f.Type, f.Texts(tag["default"]...), on("required"))
	flag.Usage, flag.Choices = f.Text(tag.Last("description")), tag["choice"]
	if !tag.Has("default") && f.Type.Kind != reflect.Func {
		flag.Default = g.lib.FlagDefault(f.Value(), flag.Type)
	}
	if on("hidden") {
		flag.Hidden = model.Yes
	}
	if on("optional") && flag.Implied.Is("") {
		flag.Implied = f.Text(strings.Join(tag["optional-value"], ","))
		flag.Implied.Known = flag.Implied.Text != ""
	}
	g.lib.Callback(f.Value())
	f.Bind(flag)
}

// addOption models AddOption.
func (g *group) addOption(c *eval.Call) eval.Value {
	l, o, data, t := g.lib, c.Args[1], c.Args[2], ir.Basic(reflect.Invalid)
	if box, ok := data.(*eval.Box); ok {
		t = box.Type
	}
	on := func(field string) model.Truth { return l.On(l.FieldOf(o, field)) }
	flag := g.newOption(l.TextOf(o, "LongName"), l.Letter(l.FieldOf(o, "ShortName")), l.TextOf(o, "EnvDefaultKey"), t, l.AllNames(l.FieldOf(o, "Default")), on("Required") == model.Yes)
	flag.Usage, flag.Hidden = l.TextOf(o, "Description"), on("Hidden")
	if l.SetChoices(flag, l.FieldOf(o, "Choices")); on("OptionalArgument") != model.No {
		flag.Implied = model.Name{}
	}
	l.Bind(data)
	l.Callback(data)
	return nil
}

// newOption adds an option that sets a variable of type t.
func (g *group) newOption(long, short, env model.Name, t *ir.Type, defaults []model.Name, required bool) *model.Flag {
	flag := adapter.FlagWith(long, short, flagType(t))
	flag.Default, flag.Required = adapter.TextDefault(flag.Type, defaults...), required && defaults == nil // a default counts as given
	if !env.Is("") {
		flag.Env = []model.Name{env}
	}
	item := t.Base()
	for item.Kind == reflect.Slice && item.Elem != nil {
		item = item.Elem.Base()
	}
	switch {
	case g.lib.HasMethod(item, "UnmarshalFlag", false):
	case item.Kind == reflect.Bool:
		flag.Implied.Text = "true"
	case item.Name != "" && (item.Kind == reflect.Func || item.Kind == reflect.Slice), item.Kind == reflect.Invalid:
		flag.Implied = model.Name{}
	}
	g.options = append(g.options, model.Entry{Flag: flag, Moment: g.lib.Now()})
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

// positionals reads the struct of a command's arguments. The library hands those that are left over to the program.
func (g *group) positionals(m adapter.Member, required bool) {
	fields, known := m.Fields()
	g.Args.Partial = g.Args.Partial || !known || g.lib.Guard != g.When
	for _, f := range fields {
		tag := f.Tags()
		flag := model.NewFlag(f.Text(cmp.Or(tag.Last("positional-arg-name"), f.Name)), flagType(f.Type))
		flag.Usage, flag.Implied, flag.Target = f.Text(tag.Last("description")), model.NoText, model.UnknownTarget
		f.Bind(nil)
		least, rest, taken := 0, f.Type.Kind == reflect.Slice, len(g.Positionals)
		from, to, _ := strings.Cut(tag.Last("required"), "-")
		if n, err := strconv.Atoi(from); err == nil && rest {
			least = n
		} else if from != "" || !rest && required {
			least = 1
		}
		if most, err := strconv.Atoi(to); err == nil && rest {
			g.Args.Max = taken + most
		}
		if flag.Required = least > 0; flag.Required {
			g.Args.Min = taken + least
		}
		g.Positionals = append(g.Positionals, model.Positional{Flag: flag, When: g.lib.Guard, Repeated: rest})
	}
}
