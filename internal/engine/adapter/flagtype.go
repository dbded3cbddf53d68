package adapter

import (
	"reflect"
	"regexp"
	"strings"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

// FlagType names the type of a flag that sets a variable of type t, as pflag would. It is empty when t may decode itself.
func FlagType(t *ir.Type) string {
	switch {
	case t.Name == "time.Duration":
		return "duration"
	case t.Name == "time.Time":
		return "time"
	case t.Name != "":
	case t.Kind >= reflect.Bool && t.Kind <= reflect.Float64 || t.Kind == reflect.String:
		return t.Kind.String()
	case t.Kind == reflect.Slice && t.Elem.Kind != reflect.Slice && FlagType(t.Elem) != "":
		return FlagType(t.Elem) + "Slice"
	case t.Kind == reflect.Map && FlagType(t.Key) == "string" && FlagType(t.Elem) == "string":
		return "stringToString"
	}
	return ""
}

// TextDefault returns the JSON form of a default that is written as users would type it, in one text or in
// one for each item. It is nil for the zero value.
func TextDefault(flagType string, texts ...model.Name) *jsonv.Node {
	items := make([]string, len(texts))
	for i, text := range texts {
		if items[i] = text.Text; !text.Known {
			return new(jsonv.Node)
		}
	}
	switch {
	case len(items) == 0 || len(items) == 1 && items[0] == "":
		return nil
	case len(items) > 1 || flagType == "stringSlice" || flagType == "stringArray":
		return jsonv.NewStrings(items...)
	case flagType == "bool" || numeric.MatchString(flagType):
		if items[0] == "false" || items[0] == "0" {
			return nil
		}
		if n, err := jsonv.Parse([]byte(items[0])); err == nil {
			return n
		}
	}
	return jsonv.NewString(items[0])
}

var numeric = regexp.MustCompile(`^(u?int|float|count)\d*$`)

// Letter returns the rune v as a shorthand. The zero rune is none.
func (e *Env) Letter(v eval.Value) model.Name {
	name := model.Name{Place: e.Here(), Known: v == eval.Nil{}}
	if r, ok := eval.Integer(v); ok {
		if name.Known, name.At = true, eval.Unbox(v).(*eval.Const).At; r != 0 {
			name.Text = string(rune(r))
		}
	}
	return name
}

// FlagWith returns a flag of a library in which either spelling may be missing. Without a long one, it goes by its letter.
// Its variable is not told from others.
func FlagWith(long, short model.Name, flagType string) *model.Flag {
	flag := model.NewFlag(long, flagType)
	if flag.Short = short; long.Is("") {
		flag.Name, flag.Short, flag.Letters = short, model.NoText, []model.Name{short}
	}
	flag.Target = model.UnknownTarget
	return flag
}

// SetChoices makes the strings of list the only values that flag takes.
func (e *Env) SetChoices(flag *model.Flag, list eval.Value) {
	names, all := e.Names(list)
	if flag.Choices, flag.MoreChoices = nil, !all; all {
		for _, name := range names {
			flag.Choices = append(flag.Choices, name.Text)
		}
	}
}

// EnvName returns the environment variable that a library makes of a name: in upper case, with an underscore for each match of separators.
func EnvName(name model.Name, separators *regexp.Regexp) model.Name {
	return model.Name{Text: strings.ToUpper(separators.ReplaceAllString(name.Text, "_")), Known: name.Known, Place: name.Place}
}

// Setting is whether what a call sets applies wherever the thing that it is set on is there.
type Setting bool

// Sets returns the Setting of the current call, for a thing that is there when born holds.
func (e *Env) Sets(born model.Guard) Setting { return Setting(e.Logic.Assures(born, e.Guard)) }

// On returns whether a switch is on that the call turns on.
func (s Setting) On() model.Truth {
	if s {
		return model.Yes
	}
	return model.Unsure
}

// To returns what is known of a text that the call sets to name.
func (s Setting) To(name model.Name) model.Name {
	if !s {
		return model.Name{Place: name.Place}
	}
	return name
}

// AllNames returns the strings of a slice, or one unknown name if they are not all known.
func (e *Env) AllNames(list eval.Value) []model.Name {
	if names, all := e.Names(list); all {
		return names
	}
	return []model.Name{{}}
}
