package core

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/json/validate"
	"github.com/opvet/opvet/internal/opspec/shape"
)

// Marshal is json.Marshal, but leaves <, > and & as they are.
func Marshal(v any) ([]byte, error) {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		return nil, err
	}
	return b.Bytes()[:b.Len()-1], nil
}

// ValueOf returns the JSON value of a Go value.
func ValueOf(v any) (any, error) {
	switch t := v.(type) { // the common defaults and choices, which every start of a program converts
	case nil, bool, string:
		return v, nil
	case int:
		return json.Number(strconv.Itoa(t)), nil
	case json.RawMessage:
		if _, err := strconv.Atoi(string(t)); err == nil {
			return json.Number(t), nil
		}
		if n := len(t) - 1; n > 0 && t[0] == '"' && bytes.IndexAny(t[1:], `"\`) == n-1 {
			return string(t[1:n]), nil
		}
	}
	encoded, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	value, faults := validate.Decode(encoded)
	if faults != nil {
		return nil, faults
	}
	return value, nil
}

// Clone copies a JSON value, so that a default is never changed through a request.
func Clone(value any) any {
	switch v := value.(type) {
	case []any:
		v = slices.Clone(v)
		for i := range v {
			v[i] = Clone(v[i])
		}
		return v
	case map[string]any:
		v = maps.Clone(v)
		for name := range v {
			v[name] = Clone(v[name])
		}
		return v
	}
	return value
}

// Fill gives the absent properties of a request their defaults, in place and at every depth.
// It also rewrites an integer such as 1.0 or 1e3, which a schema accepts and encoding/json does not.
func Fill(s *shape.Shape, value any) any {
	if s == nil {
		return value
	}
	switch v := value.(type) {
	case json.Number:
		if strings.ContainsAny(string(v), ".eE") && s.Type() == "integer" {
			if r, ok := new(big.Rat).SetString(string(v)); ok && r.IsInt() {
				return json.Number(r.Num().String())
			}
		}
	case []any:
		for i := range v {
			v[i] = Fill(s.Items, v[i])
		}
	case map[string]any:
		for _, p := range s.Properties {
			if _, given := v[p.Name]; !given && p.Default != nil {
				v[p.Name] = Clone(p.Default)
			}
		}
		for name := range v {
			v[name] = Fill(s.Member(name), v[name])
		}
	}
	return value
}

// Denull turns the null of a nil slice or map into an empty one where the shape does not allow null, in place.
func Denull(s *shape.Shape, value any) (_ any, changed bool) {
	if s == nil {
		return value, false
	}
	switch v := value.(type) {
	case nil:
		switch {
		case s.Nullable():
		case s.Type() == "array":
			return []any{}, true
		case s.Type() == "object":
			return map[string]any{}, true
		}
	case []any:
		for i := range v {
			if item, ok := Denull(s.Items, v[i]); ok {
				v[i], changed = item, true
			}
		}
	case map[string]any:
		for name, member := range v {
			if member, ok := Denull(s.Member(name), member); ok {
				v[name], changed = member, true
			}
		}
	}
	return value, changed
}

// Unmarshal turns arguments into an input. It fails where the Go type is narrower than its schema, as an int8 or a time is.
func Unmarshal[In any](args any) (In, validate.Faults) {
	in, err := unmarshal[In](args)
	if err == nil {
		return in, nil
	}
	fault := validate.Fault{Keyword: "type"}
	// The error of a type's own UnmarshalJSON names no field, so the keys are tried one by one.
	object, _ := args.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if _, alone := unmarshal[In](map[string]any{key: object[key]}); alone != nil {
			fault.Path, err = []string{key}, alone
			break
		}
	}
	fault.Message = "is invalid: " + err.Error()
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		fault.Message = fmt.Sprintf("cannot hold this %s", e.Value)
		if number, ok := strings.CutPrefix(e.Value, "number "); ok {
			fault.Message = fmt.Sprintf("is out of range: %s does not fit in %s", number, e.Type.Kind())
		}
	}
	return in, validate.Faults{fault}
}

func unmarshal[In any](args any) (in In, err error) {
	encoded, err := Marshal(args)
	if err == nil {
		err = json.Unmarshal(encoded, &in)
	}
	return in, err
}

// FieldValue returns the JSON value of a struct's field by its key, even when omitempty would leave it out.
func FieldValue(in any, key string) (value any, ok bool) {
	v := reflect.ValueOf(in)
	for v.Kind() == reflect.Pointer {
		v = v.Elem()
	}
	if v.Kind() != reflect.Struct {
		return nil, false
	}
	for _, f := range reflect.VisibleFields(v.Type()) {
		if field, err := v.FieldByIndexErr(f.Index); err == nil && jsonName(f) == key {
			value, err = ValueOf(field.Interface())
			return value, err == nil
		}
	}
	return nil, false
}
