// Package shape holds what a JSON Schema says about a value, as plain data.
//
// A shape is the part of a schema that decides a flag's form and whether a default fits. It costs next to
// nothing to build, where compiling a schema for every command would slow each start of a program.
// Keywords that it leaves out (references, alternatives, conditions) make it more lenient, never stricter.
//
// JSON values here are nil, bool, string, [json.Number], []any and map[string]any.
package shape

import (
	"encoding/json"
	"maps"
	"slices"
)

// Shape describes a value. A nil *Shape allows every value. Shapes are shared, and never changed once built.
type Shape struct {
	Types   []string // empty allows every type
	Default any      // nil when there is none
	Enum    []any

	Minimum, Maximum, ExclusiveMinimum, ExclusiveMaximum *float64
	MinLength, MaxLength, MinItems, MaxItems             *int
	Pattern                                              string

	Items      *Shape
	Properties []Property
	Additional *Shape // of the properties that are not listed
	Never      bool   // the schema false
}

// Property is a named member of an object.
type Property struct {
	Name        string
	Description string
	Required    bool
	*Shape
}

// Type is the one JSON type besides null that the shape allows, or "" when there are several.
func (s *Shape) Type() string {
	if s == nil {
		return ""
	}
	types := s.Types
	if len(types) == 0 {
		for _, value := range s.Enum {
			types = append(types, TypeOf(value))
		}
	}
	only := ""
	for _, t := range types {
		if t == "null" {
			continue
		}
		if only != "" && t != only {
			return ""
		}
		only = t
	}
	return only
}

// Nullable reports whether the shape's types allow null.
func (s *Shape) Nullable() bool {
	return s == nil || len(s.Types) == 0 || slices.Contains(s.Types, "null")
}

// Property returns the property with that name, or nil.
func (s *Shape) Property(name string) *Property {
	for i := range s.Properties {
		if s.Properties[i].Name == name {
			return &s.Properties[i]
		}
	}
	return nil
}

// Member returns the shape of an object's member, listed or not.
func (s *Shape) Member(name string) *Shape {
	if p := s.Property(name); p != nil {
		return p.Shape
	}
	return s.Additional
}

// Order lists the names of properties: those of declared first, then the others sorted.
func Order[V any](properties map[string]V, declared []string) []string {
	names := make([]string, 0, len(properties))
	for _, name := range declared {
		if _, ok := properties[name]; ok && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) < len(properties) {
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// Of reads a schema that was decoded from JSON with its numbers as [json.Number].
// The root's properties come in the [Order] of declared.
func Of(schema any, declared ...string) *Shape {
	m, ok := schema.(map[string]any)
	if !ok {
		return &Shape{Never: schema == false}
	}
	s := &Shape{
		Default: m["default"],
		Minimum: number[float64](m["minimum"]), ExclusiveMinimum: number[float64](m["exclusiveMinimum"]),
		Maximum: number[float64](m["maximum"]), ExclusiveMaximum: number[float64](m["exclusiveMaximum"]),
		MinLength: number[int](m["minLength"]), MinItems: number[int](m["minItems"]),
		MaxLength: number[int](m["maxLength"]), MaxItems: number[int](m["maxItems"]),
	}
	s.Pattern, _ = m["pattern"].(string)
	s.Enum, _ = m["enum"].([]any)
	types, _ := m["type"].([]any)
	for _, t := range append([]any{m["type"]}, types...) {
		if name, ok := t.(string); ok {
			s.Types = append(s.Types, name)
		}
	}
	// Beside these two keywords, items and additionalProperties cover only some of the members.
	if m["items"] != nil && m["prefixItems"] == nil {
		s.Items = Of(m["items"])
	}
	if m["additionalProperties"] != nil && m["patternProperties"] == nil {
		s.Additional = Of(m["additionalProperties"])
	}
	properties, _ := m["properties"].(map[string]any)
	required, _ := m["required"].([]any)
	for _, name := range Order(properties, declared) {
		property, _ := properties[name].(map[string]any)
		description, _ := property["description"].(string)
		s.Properties = append(s.Properties, Property{name, description, slices.Contains(required, any(name)), Of(properties[name])})
	}
	return s
}

func number[T int | float64](value any) *T {
	n, _ := value.(json.Number)
	f, err := n.Float64()
	if err != nil {
		return nil
	}
	return new(T(f))
}
