package opschema

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Patched holds the keywords of a schema that no type or tag gives.
type Patched struct {
	// Keywords has them as they were written, to be published.
	Keywords map[string]any

	// The rest are those that Check follows.
	constant            []any // one value, or none
	required            []string
	dependentRequired   map[string][]string
	allOf, anyOf, oneOf []*Schema
	not, ref            *Schema
	condition           [3]*Schema // if, then and else
}

// annotations are the keywords that say nothing about which values are allowed.
var annotations = []string{
	"$schema", "$comment", "$defs", "definitions", "title", "description", "examples", "deprecated", "readOnly",
	"contentEncoding", "contentMediaType",
}

// Patch is an input's schema after Spec.InputSchema has changed it.
type Patch struct {
	*Schema
	// Unchecked is set when it has a keyword that [Schema.Check] does not follow, such as unevaluatedProperties.
	Unchecked bool
	// HasSecret is set when any part of it is a secret, including those that only a reference or a union leads to.
	HasSecret bool
	// Err says why it is no valid schema.
	Err error

	document   any
	references map[string]*Schema
}

// ReadPatch reads the JSON value of a schema that was made by changing the one that was inferred.
// Where the two still agree, it keeps the order of properties and what was known of the Go type.
func ReadPatch(document any, inferred *Schema) *Patch {
	p := &Patch{document: document, references: map[string]*Schema{}}
	p.Schema = p.read(document, inferred)
	return p
}

func (p *Patch) read(document any, inferred *Schema) *Schema {
	object, ok := document.(map[string]any)
	if !ok {
		return &Schema{Never: document == false}
	}
	if inferred == nil {
		inferred = anything
	}
	s, rest := &Schema{}, maps.Clone(object)
	s.Format, s.Pattern, s.Enum = take[string](rest, "format"), take[string](rest, "pattern"), take[[]any](rest, "enum")
	s.Default, s.UniqueItems, s.WriteOnly = take[any](rest, "default"), take[bool](rest, "uniqueItems"), take[bool](rest, "writeOnly")
	for _, name := range texts(take[any](rest, "type")) {
		if i := slices.Index(typeNames, name); i >= 0 {
			s.Types |= 1 << i
		} else {
			p.Err = fmt.Errorf("%q is not a JSON type", name)
		}
	}
	for _, keyword := range boundKeywords {
		if limit := take[json.Number](rest, keyword); limit != "" {
			s.Bounds = append(s.Bounds, Bound{keyword, limit})
		}
	}
	if s.Type() == inferred.Type() {
		if s.Form = inferred.Form; s.Form == Duration {
			s.Bounds = inferred.Bounds
		}
	}
	// Beside prefixItems and patternProperties, these two cover only some of the members.
	if _, isTuple := rest["items"].([]any); rest["items"] != nil && !isTuple && rest["prefixItems"] == nil {
		s.Items = p.read(take[any](rest, "items"), inferred.Items)
	}
	if rest["additionalProperties"] != nil && rest["patternProperties"] == nil {
		s.Additional = p.read(take[any](rest, "additionalProperties"), inferred.Additional)
	}
	p.readProperties(s, rest, inferred)
	if len(rest) > 0 {
		s.Patched = p.readRest(rest)
	}
	p.HasSecret = p.HasSecret || s.Secret()
	return s
}

// take removes a keyword from a schema if its value is a T, and returns that value.
func take[T any](keywords map[string]any, name string) T {
	value, ok := keywords[name].(T)
	if ok {
		delete(keywords, name)
	}
	return value
}

// texts returns a string, or the strings of an array.
func texts(value any) (all []string) {
	items, _ := value.([]any)
	for _, item := range append([]any{value}, items...) {
		if text, ok := item.(string); ok {
			all = append(all, text)
		}
	}
	return all
}

// readProperties puts the struct's fields first, in their order, and then the new properties by name.
func (p *Patch) readProperties(s *Schema, rest map[string]any, inferred *Schema) {
	properties, required := maps.Clone(take[map[string]any](rest, "properties")), texts(rest["required"])
	if properties != nil {
		s.Properties = []Property{}
	}
	add := func(property Property) {
		document, ok := properties[property.Name]
		if !ok {
			return
		}
		delete(properties, property.Name)
		property.Description, property.Required = "", slices.Contains(required, property.Name)
		if object, ok := document.(map[string]any); ok {
			object = maps.Clone(object)
			property.Description, document = take[string](object, "description"), object
		}
		property.Schema = p.read(document, property.Schema)
		s.Properties = append(s.Properties, property)
	}
	for _, property := range inferred.Properties {
		add(property)
	}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		add(Property{Name: name})
	}
	if !slices.ContainsFunc(required, func(name string) bool { return s.Property(name) == nil }) {
		delete(rest, "required")
	}
}

func (p *Patch) readRest(keywords map[string]any) *Patched {
	rest := &Patched{Keywords: keywords}
	all := func(value any) (schemas []*Schema) {
		documents, _ := value.([]any)
		for _, document := range documents {
			schemas = append(schemas, p.read(document, nil))
		}
		return schemas
	}
	for keyword, value := range keywords {
		switch keyword {
		case "const":
			rest.constant = []any{value}
		case "required":
			rest.required = texts(value)
		case "dependentRequired":
			dependents, _ := value.(map[string]any)
			rest.dependentRequired = map[string][]string{}
			for name, others := range dependents {
				rest.dependentRequired[name] = texts(others)
			}
		case "allOf":
			rest.allOf = all(value)
		case "anyOf":
			rest.anyOf = all(value)
		case "oneOf":
			rest.oneOf = all(value)
		case "not":
			rest.not = p.read(value, nil)
		case "if", "then", "else":
			rest.condition[slices.Index([]string{"if", "then", "else"}, keyword)] = p.read(value, nil)
		case "$ref":
			rest.ref = p.reference(fmt.Sprint(value))
		default:
			p.Unchecked = p.Unchecked || !slices.Contains(annotations, keyword) && !strings.HasPrefix(keyword, "x-")
		}
	}
	return rest
}

// reference reads the target of a reference to the root or to a definition, once. It leaves any other unchecked.
func (p *Patch) reference(ref string) *Schema {
	if s := p.references[ref]; s != nil {
		return s
	}
	target, tokens := p.document, strings.Split(ref, "/")
	for _, token := range tokens[1:] {
		object, _ := target.(map[string]any)
		target = object[token]
	}
	if tokens[0] != "#" || target == nil {
		p.Unchecked = true
		return nil
	}
	s := &Schema{}
	p.references[ref] = s // before its content is read, which may refer to it
	*s = *p.read(target, nil)
	return s
}
