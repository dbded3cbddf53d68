package shape

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// TypeOf names a JSON value's type. A whole number is an "integer".
func TypeOf(value any) string {
	switch v := value.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case string:
		return "string"
	case json.Number:
		if f, _ := v.Float64(); f == math.Trunc(f) {
			return "integer"
		}
		return "number"
	case []any:
		return "array"
	}
	return "object"
}

// Text writes a JSON value for a message.
func Text(value any) string {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	if enc.Encode(value) != nil {
		return fmt.Sprint(value)
	}
	return strings.TrimSuffix(b.String(), "\n")
}

// Misfit says why the shape does not allow a value, such as "0 is less than the minimum 1", or returns "".
func (s *Shape) Misfit(value any) string {
	if s == nil {
		return ""
	}
	if why := s.refuses(value); why != "" {
		return Text(value) + " " + why
	}
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			if why := s.Items.Misfit(item); why != "" {
				return why
			}
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if why := s.Member(name).Misfit(v[name]); why != "" {
				return fmt.Sprintf("in %q, %s", name, why)
			}
		}
	}
	return ""
}

func (s *Shape) refuses(value any) string {
	t := TypeOf(value)
	allowed := func(want string) bool { return want == t || want == "number" && t == "integer" }
	switch {
	case s.Never:
		return "is not allowed"
	case len(s.Types) > 0 && !slices.ContainsFunc(s.Types, allowed):
		return "is not of type " + strings.Join(s.Types, " or ")
	case s.Enum != nil && !slices.ContainsFunc(s.Enum, func(choice any) bool { return equal(choice, value) }):
		return "is not one of " + Text(s.Enum)
	}
	switch v := value.(type) {
	case json.Number:
		switch f, _ := v.Float64(); {
		case s.Minimum != nil && f < *s.Minimum:
			return "is less than the minimum " + Text(*s.Minimum)
		case s.Maximum != nil && f > *s.Maximum:
			return "is more than the maximum " + Text(*s.Maximum)
		case s.ExclusiveMinimum != nil && f <= *s.ExclusiveMinimum:
			return "is not more than " + Text(*s.ExclusiveMinimum)
		case s.ExclusiveMaximum != nil && f >= *s.ExclusiveMaximum:
			return "is not less than " + Text(*s.ExclusiveMaximum)
		}
	case string:
		if s.Pattern != "" {
			if ok, err := regexp.MatchString(s.Pattern, v); err == nil && !ok {
				return "does not match " + s.Pattern
			}
		}
		return length(utf8.RuneCountInString(v), s.MinLength, s.MaxLength)
	case []any:
		return length(len(v), s.MinItems, s.MaxItems)
	case map[string]any:
		for _, p := range s.Properties {
			if _, ok := v[p.Name]; p.Required && !ok {
				return fmt.Sprintf("lacks %q", p.Name)
			}
		}
	}
	return ""
}

func length(n int, least, most *int) string {
	switch {
	case least != nil && n < *least:
		return fmt.Sprintf("is shorter than %d", *least)
	case most != nil && n > *most:
		return fmt.Sprintf("is longer than %d", *most)
	}
	return ""
}

func equal(a, b any) bool {
	switch a := a.(type) {
	case json.Number:
		b, ok := b.(json.Number)
		x, _ := a.Float64()
		y, _ := b.Float64()
		return ok && x == y
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, equal)
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, equal)
	}
	return a == b
}
