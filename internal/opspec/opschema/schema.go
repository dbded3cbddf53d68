// Package opschema defines the schemas of operations: how one is inferred from a Go type and its tags,
// what is published of it, and which values it allows.
//
// Package op uses it on a reflect.Type, and the linter on a type that it read in the source, so both arrive at
// the same schema and the same complaints. A program infers the input of every command at every start,
// which is why a [Schema] is small plain data, and why no JSON Schema library is involved.
//
// A JSON value here is nil, a bool, a string, a [json.Number], a []any or a map[string]any.
package opschema

import (
	"encoding/json"
	"math/bits"
	"slices"
)

// Schema describes a value. A nil *Schema allows every value. Schemas share their parts, and do not change once built.
type Schema struct {
	Types Types // none allows every type
	Form  Form
	Never bool // it allows no value
	// Unknown and UnknownEnum mark what the linter could not work out. Such a part allows every value.
	Unknown, UnknownEnum bool
	UniqueItems          bool
	WriteOnly            bool

	Format, Pattern string
	Default         any // nil when there is none
	Enum            []any
	Bounds          []Bound

	Items      *Schema
	Properties []Property // not nil for a struct, even one without fields
	Additional *Schema    // of the members that are not among Properties

	// Patched holds the keywords that only Spec.InputSchema can add, or is nil.
	Patched *Patched
}

// Property is a named member of an object.
type Property struct {
	Name        string
	Description string
	Required    bool
	*Schema
	// Index and Origin are those of the [Field] that the property was inferred from, if there is one.
	Index  []int
	Origin any
}

// Bound is a keyword that limits a number or a length, such as minimum or maxItems.
// On a duration, the limit is in nanoseconds.
type Bound struct {
	Keyword string
	Limit   json.Number
}

// Form says how a value's Go type differs from what its JSON type suggests.
type Form uint8

// The forms.
const (
	Plain    Form = iota
	Duration      // a time.Duration, written like 90s
	Time          // a time.Time, written in RFC 3339 or as a date
	Text          // a type that reads or writes itself as text
	Quoted        // a number or a bool that the json tag's "string" option puts in quotes
	Bytes         // a []byte: a list of numbers in an input, and base64 in a result
)

// Types is a set of JSON Schema types.
type Types uint8

// The types, in the order in which a schema lists them.
const (
	Null Types = 1 << iota
	Boolean
	Integer
	Number
	String
	Array
	Object
)

var typeNames = []string{"null", "boolean", "integer", "number", "string", "array", "object"}

// Names lists the types as a schema spells them.
func (t Types) Names() []string {
	var names []string
	for i, name := range typeNames {
		if t&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// Name is the name of a single type, or "" for a set of any other size.
func (t Types) Name() string {
	if bits.OnesCount8(uint8(t)) != 1 {
		return ""
	}
	return typeNames[bits.TrailingZeros8(uint8(t))]
}

// Type is the set of types that the schema allows besides null. Without a type keyword, its enum decides.
func (s *Schema) Type() Types {
	if s == nil {
		return 0
	}
	types := s.Types
	if types == 0 {
		for _, value := range s.Enum {
			types |= TypeOf(value)
		}
	}
	return types &^ Null
}

// Nullable reports whether the schema's types allow null.
func (s *Schema) Nullable() bool { return s == nil || s.Types == 0 || s.Types&Null != 0 }

// Property returns the property with that name, or nil.
func (s *Schema) Property(name string) *Property {
	for i := range s.Properties {
		if s.Properties[i].Name == name {
			return &s.Properties[i]
		}
	}
	return nil
}

// Member returns the schema of an object's member, whether it is a listed property or not.
func (s *Schema) Member(name string) *Schema {
	if s == nil {
		return nil
	}
	if p := s.Property(name); p != nil {
		return p.Schema
	}
	return s.Additional
}

// Item returns the schema of an array's items.
func (s *Schema) Item() *Schema {
	if s == nil {
		return nil
	}
	return s.Items
}

// IsMap reports whether the schema describes an object whose keys are free, as that of a Go map does.
func (s *Schema) IsMap() bool {
	return s.Type() == Object && len(s.Properties) == 0 && (s.Additional == nil || !s.Additional.Never)
}

// bound sets a bound in place of any that has the same keyword. It never writes to the old list, which may be shared.
func (s *Schema) bound(b Bound) {
	if i := slices.IndexFunc(s.Bounds, func(old Bound) bool { return old.Keyword == b.Keyword }); i >= 0 {
		s.Bounds = slices.Clone(s.Bounds)
		s.Bounds[i] = b
	} else {
		s.Bounds = append(slices.Clip(s.Bounds), b)
	}
}
