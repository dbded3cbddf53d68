package core

import (
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"

	"github.com/opvet/opvet/internal/json/payload"
	"github.com/opvet/opvet/internal/opspec/opschema"
)

// ValueOf returns the JSON value that encoding/json makes of a Go value.
func ValueOf(v any) (any, error) {
	switch t := v.(type) { // the common defaults, which every start of a program converts
	case nil, bool, string:
		return v, nil
	case int:
		return json.Number(strconv.Itoa(t)), nil
	}
	encoded, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	value, faults := payload.Decode(encoded)
	if faults != nil {
		return nil, faults
	}
	return value, nil
}

// Arguments returns the arguments that a caller would send to get an input, which is given by its pointer.
//
// A zero that omitempty drops is put back wherever absence would mean something else, such as a default. A nil pointer,
// slice or map stays absent, and so does a zero that the schema refuses, since nobody can have meant that.
// With everyZero, even those are put back among the input's own keys that have defaults.
func Arguments(s *opschema.Schema, in any, everyZero bool) (any, error) {
	args, err := ValueOf(in)
	if err != nil {
		return nil, err
	}
	args, _ = s.FromGo(args)
	return complete(s, reflect.ValueOf(in), args, everyZero), nil
}

// complete adds to the JSON value of v, in place, what encoding/json leaves out: zeros, and the Go values of text types.
func complete(s *opschema.Schema, v reflect.Value, value any, everyZero bool) any {
	if s == nil || value == nil {
		return value
	}
	if (s.Form == opschema.Text || s.Form == opschema.Time) && v.CanInterface() {
		if _, isText := value.(string); !isText {
			value = nil
		}
		return opschema.GoValue{Value: v.Interface(), JSON: value}
	}
	for v.Kind() == reflect.Pointer {
		v = v.Elem()
	}
	switch members := value.(type) {
	case []any:
		for i := range members {
			if item := itemOf(v, i); item.IsValid() {
				members[i] = complete(s.Items, item, members[i], false)
			}
		}
	case map[string]any:
		if v.Kind() == reflect.Struct {
			completeStruct(s, v, members, everyZero)
		}
		if v.Kind() == reflect.Map && s.Additional != nil {
			for key, item := range v.Seq2() {
				if name := keyText(key); members[name] != nil {
					members[name] = complete(s.Additional, item, members[name], false)
				}
			}
		}
	}
	return value
}

func completeStruct(s *opschema.Schema, v reflect.Value, object map[string]any, everyZero bool) {
	for _, p := range s.Properties {
		field, err := v.FieldByIndexErr(p.Index)
		if p.Index == nil || err != nil {
			continue
		}
		if member, given := object[p.Name]; given {
			object[p.Name] = complete(p.Schema, field, member, false)
			continue
		}
		forced, isEmptyList := everyZero && p.Default != nil, field.Kind() == reflect.Slice || field.Kind() == reflect.Map
		if !field.CanInterface() || !forced && p.Default == nil && !p.Required && !p.Implied() && !isEmptyList {
			continue
		}
		pointer := reflect.New(field.Type()) // so that methods with a pointer receiver count
		pointer.Elem().Set(field)
		zero, err := ValueOf(pointer.Interface())
		if err != nil || zero == nil && !forced {
			continue
		}
		if p.Form == opschema.Quoted && zero != nil {
			zero = string(opschema.Marshal(zero))
		}
		zero, _ = p.FromGo(zero)
		if zero = complete(p.Schema, field, zero, false); forced || p.Misfit(zero) == "" {
			object[p.Name] = zero
		}
	}
}

// restore stores in v, which was decoded from value, the Go values that complete put into that.
func restore(s *opschema.Schema, v reflect.Value, value any) {
	if held, ok := value.(opschema.GoValue); ok {
		v.Set(reflect.ValueOf(held.Value))
		return
	}
	if !hasGoValue(value) {
		return
	}
	for v.Kind() == reflect.Pointer {
		v = v.Elem()
	}
	switch members := value.(type) {
	case []any:
		for i, member := range members {
			if item := itemOf(v, i); item.IsValid() {
				restore(s.Items, item, member)
			}
		}
	case map[string]any:
		if v.Kind() == reflect.Map {
			for _, key := range v.MapKeys() {
				item := reflect.New(v.Type().Elem()).Elem()
				item.Set(v.MapIndex(key))
				restore(s.Additional, item, members[keyText(key)])
				v.SetMapIndex(key, item)
			}
			return
		}
		for _, p := range s.Properties {
			if hasGoValue(members[p.Name]) {
				restore(p.Schema, fieldOf(v, p.Index), members[p.Name])
			}
		}
	}
}

func hasGoValue(value any) bool {
	switch v := value.(type) {
	case opschema.GoValue:
		return true
	case []any:
		return slices.ContainsFunc(v, hasGoValue)
	case map[string]any:
		for _, member := range v {
			if hasGoValue(member) {
				return true
			}
		}
	}
	return false
}

// itemOf returns an item of a slice or an array. It returns the zero Value if a type's own JSON methods have made a list of something else.
func itemOf(v reflect.Value, i int) reflect.Value {
	if v.Kind() != reflect.Slice && v.Kind() != reflect.Array || i >= v.Len() {
		return reflect.Value{}
	}
	return v.Index(i)
}

// fieldOf is FieldByIndex, but makes the embedded structs on the way that are nil.
func fieldOf(v reflect.Value, index []int) reflect.Value {
	for _, i := range index {
		if v.Kind() == reflect.Pointer {
			if v.IsNil() {
				v.Set(reflect.New(v.Type().Elem()))
			}
			v = v.Elem()
		}
		v = v.Field(i)
	}
	return v
}

// keyText is a map's key as encoding/json writes it.
func keyText(key reflect.Value) string {
	if marshaler, ok := reflect.TypeAssert[encoding.TextMarshaler](key); ok && key.Kind() != reflect.String {
		text, _ := marshaler.MarshalText() // it has just worked, when the map was encoded
		return string(text)
	}
	return key.String()
}
