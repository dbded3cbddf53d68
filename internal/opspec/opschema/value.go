package opschema

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
)

// GoValue stands in a JSON value for a time or a text type that came from Go. It reaches the operation as it is,
// because its type may have no way to write itself, or may write something that it would not read back.
type GoValue struct {
	Value any
	// JSON is the string that the schema is checked against, or nil if the type writes none.
	JSON any
}

// TypeOf returns the type of a JSON value. A whole number is an Integer, however it is written.
func TypeOf(value any) Types {
	switch v := value.(type) {
	case nil:
		return Null
	case bool:
		return Boolean
	case string, GoValue:
		return String
	case json.Number:
		if isDigits(v) || rational(v).IsInt() {
			return Integer
		}
		return Number
	case []any:
		return Array
	}
	return Object
}

// allows reports whether a value has one of the types. The empty set allows all.
func (t Types) allows(value any) bool {
	got := TypeOf(value)
	return t == 0 || t&got != 0 || got == Integer && t&Number != 0
}

// isDigits reports whether a number is written without a fraction or an exponent.
func isDigits(n json.Number) bool { return !strings.ContainsAny(string(n), ".eE") }

func rational(n json.Number) *big.Rat {
	r, ok := new(big.Rat).SetString(string(n))
	if !ok {
		return new(big.Rat)
	}
	return r
}

func compareNumbers(a, b json.Number) int {
	if x, err := a.Int64(); err == nil {
		if y, err := b.Int64(); err == nil {
			return cmp.Compare(x, y)
		}
	}
	return rational(a).Cmp(rational(b))
}

// equal reports whether two values are the same to JSON Schema, for which 1 and 1.0 are.
func equal(a, b any) bool {
	switch a := a.(type) {
	case json.Number:
		b, ok := b.(json.Number)
		return ok && compareNumbers(a, b) == 0
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, equal)
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, equal)
	case GoValue:
		return a.JSON != nil && a.JSON == b
	}
	return a == b
}

// Map returns a deep copy of a JSON value, in which leaf has replaced all that is no array or object.
func Map(value any, leaf func(any) any) any {
	switch v := value.(type) {
	case []any:
		items := make([]any, len(v))
		for i := range v {
			items[i] = Map(v[i], leaf)
		}
		return items
	case map[string]any:
		members := make(map[string]any, len(v))
		for name := range v {
			members[name] = Map(v[name], leaf)
		}
		return members
	}
	return leaf(value)
}

// Clone copies a JSON value, so that a default is never changed through a request.
func Clone(value any) any { return Map(value, func(leaf any) any { return leaf }) }

// Fill gives the absent properties of a request their defaults, in place and at every depth.
func (s *Schema) Fill(value any) any {
	if s == nil {
		return value
	}
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			s.Items.Fill(item)
		}
	case map[string]any:
		for _, p := range s.Properties {
			switch _, given := v[p.Name]; {
			case given:
			case p.Default != nil:
				v[p.Name] = Clone(p.Default)
			case !p.Required && p.Implied():
				v[p.Name] = map[string]any{}
			}
		}
		for name, member := range v {
			s.Member(name).Fill(member)
		}
	}
	return value
}

// Implied reports whether an absent object counts as an empty one, so that the defaults inside it apply.
// That is so for a struct that is no pointer, and that has defaults and needs nothing else.
func (s *Schema) Implied() bool {
	if s.Types != Object {
		return false
	}
	hasDefaults := false
	for _, p := range s.Properties {
		if p.Required && p.Default == nil {
			return false
		}
		hasDefaults = hasDefaults || p.Default != nil || p.Implied()
	}
	return hasDefaults
}

// FromGo rewrites, in place, what encoding/json made of a Go value into the form that the schema describes.
// A duration becomes text, a date loses its time of day, and a nil slice or map becomes empty where null is not allowed.
func (s *Schema) FromGo(value any) (_ any, changed bool) {
	if s == nil {
		return value, false
	}
	switch v := value.(type) {
	case nil:
		switch {
		case s.Nullable():
		case s.Types == Array:
			return []any{}, true
		case s.Types == Object:
			return map[string]any{}, true
		case s.Form == Bytes:
			return "", true
		}
	case json.Number:
		if s.Form == Duration {
			if n, err := v.Int64(); err == nil {
				return time.Duration(n).String(), true
			}
		}
	case string:
		if s.Form == Time && s.Format == "date" {
			date, _, hadTime := strings.Cut(v, "T")
			return date, hadTime
		}
		if s.Form == Bytes && s.Items != nil {
			return byteList(v)
		}
	case []any:
		for i := range v {
			if item, ok := s.Items.FromGo(v[i]); ok {
				v[i], changed = item, true
			}
		}
	case map[string]any:
		for name, member := range v {
			if member, ok := s.Member(name).FromGo(member); ok {
				v[name], changed = member, true
			}
		}
	}
	return value, changed
}

func byteList(encoded string) (list any, ok bool) {
	bytes, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return encoded, false
	}
	items := make([]any, len(bytes))
	for i, b := range bytes {
		items[i] = json.Number(strconv.Itoa(int(b)))
	}
	return items, true
}

// ToGo is the inverse of [Schema.FromGo] for a value that is no array or object: it returns what encoding/json
// can read into the Go type. It also rewrites an integer such as 1.0 or 1e3, which only a schema accepts.
func (s *Schema) ToGo(value any) any {
	if s == nil {
		return value
	}
	switch v := value.(type) {
	case json.Number:
		if !isDigits(v) && s.Type() == Integer && rational(v).IsInt() {
			return json.Number(rational(v).Num().String())
		}
	case string:
		switch s.Form {
		case Duration:
			if d, err := time.ParseDuration(v); err == nil {
				return json.Number(strconv.FormatInt(int64(d), 10))
			}
		case Time:
			if len(v) == len(time.DateOnly) {
				return v + "T00:00:00Z"
			}
		}
	}
	return value
}
