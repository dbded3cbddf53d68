package adapter

import (
	"reflect"
	"regexp"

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
