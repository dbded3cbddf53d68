package kong

import (
	"cmp"
	"reflect"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

// value describes what flags and positional arguments have in common.
func (g *grammar) value(name model.Name, f part) *model.Flag {
	v := model.NewFlag(name, flagType(f.typ.Base(), f.tag.get("type")))
	v.Short, v.Usage, v.Target = beside(name, ""), g.expand(name, f, "help"), model.UnknownTarget
	v.Required = f.tag.has("required") || f.tag.has("arg") && !f.tag.has("optional") && !f.tag.has("default")
	if f.tag.has("arg") {
		v.Implied = model.NoText
	}
	if f.tag.has("hidden") {
		v.Hidden = model.Yes
	}
	v.Env = g.environment(name, f)
	v.Default = defaultOf(g.expand(name, f, "default"), v.Type, cmp.Or(f.tag.get("sep"), ","))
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
	flag.Short, flag.Aliases = beside(name, f.tag.get("short")), aliases(name, f.tag)
	for _, alias := range flag.Aliases {
		if utf8.RuneCountInString(alias.Text) == 1 && !g.before("v1.16.0") {
			flag.Letters = append(flag.Letters, alias)
		}
	}
	if negation := f.tag.get("negatable"); negation != "" && negation != "_" {
		flag.Aliases = append(flag.Aliases, beside(name, negation))
	} else if f.tag.has("negatable") && name.Known {
		flag.Aliases = append(flag.Aliases, beside(name, "no-"+name.Text))
	}
	return flag
}

// flagType names the type of a flag as pflag would, or is empty when the type may decode itself.
func flagType(t *ir.Type, mapper string) string {
	switch {
	case mapper == "counter":
		return "count"
	case t.Name == "time.Duration":
		return "duration"
	case t.Name == "time.Time":
		return "time"
	case t.PkgPath() == library.Kong && (t.Kind == reflect.Bool || t.Kind == reflect.String):
		return t.Kind.String()
	case t.Name != "":
	case t.Kind >= reflect.Bool && t.Kind <= reflect.Float64 || t.Kind == reflect.String:
		return t.Kind.String()
	case t.Kind == reflect.Slice && t.Elem.Kind != reflect.Slice && flagType(t.Elem, "") != "":
		return flagType(t.Elem, "") + "Slice"
	case t.Kind == reflect.Map && flagType(t.Key, "") == "string" && flagType(t.Elem, "") == "string":
		return "stringToString"
	}
	return ""
}

// defaultOf returns the JSON form of a default, which is nil for the zero value.
func defaultOf(text model.Name, flagType, separator string) *jsonv.Node {
	switch {
	case !text.Known:
		return new(jsonv.Node)
	case text.Text == "":
		return nil
	case flagType == "stringSlice" && separator == "none":
		return jsonv.NewStrings(text.Text)
	case flagType == "stringSlice":
		return jsonv.NewStrings(strings.Split(text.Text, separator)...)
	case flagType == "bool" || numeric.MatchString(flagType):
		if text.Text == "false" || text.Text == "0" {
			return nil
		}
		if n, err := jsonv.Parse([]byte(text.Text)); err == nil {
			return n
		}
	}
	return jsonv.NewString(text.Text)
}

var numeric = regexp.MustCompile(`^(u?int|float|count)\d*$`)
