// Package jsontag reads the json tag of a struct field as encoding/json does.
package jsontag

import (
	"reflect"
	"strings"
)

// Tag is what a field's json tag says.
type Tag struct {
	Key      string // the field's name in JSON
	Named    bool   // the tag gives that name
	Skipped  bool   // the tag is "-"
	Optional bool   // it has omitempty or omitzero
	Quoted   bool   // it has the option "string", on a type that the option applies to
}

// Read reads the tag of a field with the given Go name. kind is that of the field's type, without its pointers.
func Read(field string, tag reflect.StructTag, kind reflect.Kind) Tag {
	name, options, hasOptions := strings.Cut(tag.Get("json"), ",")
	t := Tag{Key: name, Named: name != "", Skipped: name == "-" && !hasOptions}
	if !t.Named {
		t.Key = field
	}
	for options != "" {
		var option string
		switch option, options, _ = strings.Cut(options, ","); option {
		case "omitempty", "omitzero":
			t.Optional = true
		case "string":
			t.Quoted = kind >= reflect.Bool && kind <= reflect.Float64 || kind == reflect.String
		}
	}
	return t
}
