package core

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/json/payload"
	"github.com/opvet/opvet/internal/opspec/opschema"
)

// Unmarshal turns arguments into an input. It fails where the Go type is narrower than its schema,
// as an int64 is, or a type that parses text.
func Unmarshal[In any](s *opschema.Schema, args any) (In, payload.Faults) {
	in, err := unmarshal[In](s, args)
	if err == nil {
		restore(s, reflect.ValueOf(&in).Elem(), args)
		return in, nil
	}
	path, err := culprit(args, err, func(part any) error {
		_, err := unmarshal[In](s, part)
		return err
	})
	fault := payload.Fault{Path: path, Keyword: "type", Message: "is invalid: " + err.Error()}
	switch e, isTypeError := errors.AsType[*json.UnmarshalTypeError](err); {
	case s.SecretAt(path):
		fault.Message = "is invalid"
	case isTypeError && strings.HasPrefix(e.Value, "number "):
		fault.Message = fmt.Sprintf("is out of range: %s does not fit in %s", strings.TrimPrefix(e.Value, "number "), e.Type.Kind())
	case isTypeError:
		fault.Message = "cannot hold this " + e.Value
	}
	return in, payload.Faults{fault}
}

func unmarshal[In any](s *opschema.Schema, args any) (in In, err error) {
	err = json.Unmarshal(s.Write(make([]byte, 0, 256), args, (*opschema.Schema).ToGo), &in)
	return in, err
}

// culprit finds the innermost part of a value that decode fails on, by decoding its members one at a time.
// That is needed because the error of a type's own UnmarshalText names no field.
func culprit(value any, err error, decode func(any) error) ([]string, error) {
	var tokens []string
	var member func(i int) any
	var alone func(i int, part any) any // the value with nothing in it but part, as its member i
	// If even an empty container fails, then the container is at fault, and none of its members.
	switch v := value.(type) {
	case map[string]any:
		if decode(map[string]any{}) == nil {
			tokens = slices.Sorted(maps.Keys(v))
		}
		member = func(i int) any { return v[tokens[i]] }
		alone = func(i int, part any) any { return map[string]any{tokens[i]: part} }
	case []any:
		if decode([]any{}) == nil {
			for i := range v {
				tokens = append(tokens, strconv.Itoa(i))
			}
		}
		member = func(i int) any { return v[i] }
		alone = func(_ int, part any) any { return []any{part} }
	}
	for i, token := range tokens {
		decodeAlone := func(part any) error { return decode(alone(i, part)) }
		if err := decodeAlone(member(i)); err != nil {
			path, err := culprit(member(i), err, decodeAlone)
			return append([]string{token}, path...), err
		}
	}
	return nil, err
}
