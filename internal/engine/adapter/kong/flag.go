package kong

import (
	"cmp"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

// value describes what flags and positional arguments have in common.
func (g *grammar) value(name model.Name, f part) *model.Flag {
	v := model.NewFlag(name, flagType(f.Type.Base(), f.tag.First("type")))
	v.Short, v.Usage, v.Target = beside(name, ""), g.expand(name, f, "help"), model.UnknownTarget
	v.Required = f.tag.Has("required") || f.tag.Has("arg") && !f.tag.Has("optional") && !f.tag.Has("default")
	if f.tag.Has("arg") {
		v.Implied = model.NoText
	}
	if f.tag.Has("hidden") {
		v.Hidden = model.Yes
	}
	v.Env = g.environment(name, f)
	v.Default = defaultOf(g.expand(name, f, "default"), v.Type, cmp.Or(f.tag.First("sep"), ","))
	enum := g.expand(name, f, "enum")
	if v.MoreChoices = !enum.Known; enum.Given() {
		for choice := range strings.SplitSeq(enum.Text, ",") {
			v.Choices = append(v.Choices, strings.TrimSpace(choice))
		}
	}
	return v
}

func (g *grammar) flag(name model.Name, f part) *model.Flag {
	flag := g.value(name, f)
	flag.Short, flag.Aliases = beside(name, f.tag.First("short")), aliases(name, f.tag)
	for _, alias := range flag.Aliases {
		if utf8.RuneCountInString(alias.Text) == 1 && !g.before("v1.16.0") {
			flag.Letters = append(flag.Letters, alias)
		}
	}
	if negation := f.tag.First("negatable"); negation != "" && negation != "_" {
		flag.Aliases = append(flag.Aliases, beside(name, negation))
	} else if f.tag.Has("negatable") && name.Known {
		flag.Aliases = append(flag.Aliases, beside(name, "no-"+name.Text))
	}
	return flag
}

// flagType names the type of a flag as pflag would, or is empty when the type may decode itself.
func flagType(t *ir.Type, mapper string) string {
	switch {
	case mapper == "counter":
		return "count"
	case t.PkgPath() == library.Kong && (t.Kind == reflect.Bool || t.Kind == reflect.String):
		return t.Kind.String()
	case t.Kind == reflect.Slice && t.Elem != nil && t.Elem.PkgPath() == library.Kong && flagType(t.Elem, "") != "":
		return flagType(t.Elem, "") + "Slice"
	}
	return adapter.FlagType(t)
}

// defaultOf returns the JSON form of a default, which is nil for the zero value.
func defaultOf(text model.Name, flagType, separator string) *jsonv.Node {
	if text.Given() && flagType == "stringSlice" && separator != "none" {
		return jsonv.NewStrings(strings.Split(text.Text, separator)...)
	}
	return adapter.TextDefault(flagType, text)
}
