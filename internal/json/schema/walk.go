// Package schema finds the faults of a JSON Schema that may be partly unknown, and resolves its references.
package schema

import (
	"iter"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// holds says how a keyword's value holds subschemas.
type holds uint8

const (
	holdsNone holds = iota
	holdsOne
	holdsList
	holdsMap
)

func holding(keyword string, value *jsonv.Node) holds {
	switch keyword {
	case "items":
		if value.Is(jsonv.Array) { // a tuple, before draft 2020-12
			return holdsList
		}
		return holdsOne
	case "additionalProperties", "additionalItems", "unevaluatedProperties", "unevaluatedItems",
		"propertyNames", "contains", "contentSchema", "not", "if", "then", "else":
		return holdsOne
	case "allOf", "anyOf", "oneOf", "prefixItems":
		return holdsList
	case "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions":
		return holdsMap
	}
	return holdsNone
}

// Child is a subschema and its place in its parent.
type Child struct {
	Keyword string // such as properties or items
	Name    string // its key, under a keyword that names its subschemas
	Schema  *jsonv.Node
}

// Children yields the direct subschemas of s. Data, such as a default, and unknown keywords hold none.
func Children(s *jsonv.Node) iter.Seq[Child] {
	return func(yield func(Child) bool) {
		for _, m := range s.Fields() {
			switch holding(m.Key, m.Value) {
			case holdsOne:
				if !yield(Child{m.Key, "", m.Value}) {
					return
				}
			case holdsList:
				for _, item := range m.Value.Elems() {
					if !yield(Child{m.Key, "", item}) {
						return
					}
				}
			case holdsMap:
				for _, entry := range m.Value.Fields() {
					names := m.Key == "dependencies" && entry.Value.Is(jsonv.Array)
					if !names && !yield(Child{m.Key, entry.Key, entry.Value}) {
						return
					}
				}
			}
		}
	}
}

// Walk calls visit for s and for every schema below it that is an object, parents first.
func Walk(s *jsonv.Node, visit func(*jsonv.Node)) {
	if s.Is(jsonv.Object) {
		visit(s)
		for child := range Children(s) {
			Walk(child.Schema, visit)
		}
	}
}

// Map returns a copy of s in which each direct subschema is replaced by what change makes of it.
func Map(s *jsonv.Node, change func(*jsonv.Node) *jsonv.Node) *jsonv.Node {
	if !s.Is(jsonv.Object) {
		return s
	}
	c := s.Without()
	for i, m := range c.Members {
		switch how := holding(m.Key, m.Value); {
		case how == holdsOne:
			c.Members[i].Value = change(m.Value)
		case how == holdsList && m.Value.Is(jsonv.Array):
			list := *m.Value
			list.Items = make([]*jsonv.Node, len(list.Items))
			for j, item := range m.Value.Items {
				list.Items[j] = change(item)
			}
			c.Members[i].Value = &list
		case how == holdsMap && m.Value.Is(jsonv.Object):
			named := m.Value.Without()
			for j, entry := range named.Members {
				if !entry.Value.Is(jsonv.Array) {
					named.Members[j].Value = change(entry.Value)
				}
			}
			c.Members[i].Value = named
		}
	}
	return c
}

// Asserts reports whether a keyword can make a value invalid. The others are annotations, or unknown.
func Asserts(keyword string) bool {
	switch keyword {
	case "$defs", "definitions", "contentSchema":
		return false
	case "$ref", "$dynamicRef", "$recursiveRef", "minContains", "maxContains":
		return true
	}
	return standsAlone(keyword) || holding(keyword, nil) != holdsNone
}

// standsAlone reports whether a keyword asserts something that no other keyword can soften.
func standsAlone(keyword string) bool {
	switch keyword {
	case "type", "enum", "const", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
		"minLength", "maxLength", "pattern", "minItems", "maxItems", "uniqueItems",
		"minProperties", "maxProperties", "required", "dependentRequired":
		return true
	}
	return false
}

// Types returns the names in a schema's type keyword.
func Types(s *jsonv.Node) []string {
	t := s.Get("type")
	if t.Is(jsonv.String) {
		return []string{t.Text}
	}
	return t.Strings()
}

// HasType reports whether a value is of the named JSON Schema type.
func HasType(value *jsonv.Node, name string) bool {
	if name == "integer" {
		r := value.Rat()
		return r != nil && r.IsInt()
	}
	return value.Kind.String() == name
}

// sure returns a keyword's value if it is there on every path and fully known.
func sure(s *jsonv.Node, keyword string) *jsonv.Node {
	if m := s.Member(keyword); m != nil && !m.Maybe && m.Value.Known() {
		return m.Value
	}
	return nil
}

func hasAny(s *jsonv.Node, keywords ...string) bool {
	for _, keyword := range keywords {
		if s.Member(keyword) != nil {
			return true
		}
	}
	return false
}
