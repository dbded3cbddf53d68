package core

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/opvet/opvet/internal/json/validate"
	"github.com/opvet/opvet/internal/opspec/optag"
	"github.com/opvet/opvet/internal/opspec/shape"
)

// Contract is the canonical schema of an input or a result.
type Contract struct {
	Schema    *jsonschema.Schema
	Shape     *shape.Shape
	validator *validate.Schema
}

func (c *Contract) compile() error {
	document, err := json.Marshal(c.Schema)
	if err == nil {
		c.validator, err = validate.Compile(document, "")
	}
	return err
}

func inferInput(operation string, t reflect.Type, patch func(*jsonschema.Schema)) (*Contract, error) {
	c, err := infer("input", operation, t, patch)
	if err != nil {
		return nil, err
	}
	if c.Schema.Type != "object" {
		return nil, fmt.Errorf("OP204 the input of operation %q is %s, which is not a JSON object; use a struct", operation, t)
	}
	if path, why := badDefault(c.Shape); why != "" {
		return nil, fmt.Errorf("OP207 the default of %s in the input of operation %q does not fit: %s", path, operation, why)
	}
	return c, nil
}

// infer follows the rule that the documentation of package op states. The linter follows it too.
func infer(role, operation string, t reflect.Type, patch func(*jsonschema.Schema)) (*Contract, error) {
	t = element(t)
	s, err := jsonschema.ForType(t, &jsonschema.ForOptions{})
	if err != nil {
		code := "OP204"
		if strings.Contains(err.Error(), " tag ") { // the library has no error types
			code = optag.Code
		}
		return nil, fmt.Errorf("%s the %s of operation %q has no schema: %w", code, role, operation, err)
	}
	if t == reflect.TypeFor[any]() {
		s.Type = "object"
	}
	declared, err := applyTags(s, t)
	if err != nil {
		return nil, fmt.Errorf("%s in the %s of operation %q, %w", optag.Code, role, operation, err)
	}
	if patch != nil {
		patch(s)
	}
	return &Contract{Schema: s, Shape: shapeOf(s, declared)}, nil
}

func element(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}

// applyTags adds the keywords of every field's tags to the schema inferred from t.
// For a struct it returns the names of the properties, in the order of the fields.
func applyTags(s *jsonschema.Schema, t reflect.Type) (declared []string, err error) {
	switch t = element(t); {
	case s.Items != nil:
		_, err = applyTags(s.Items, t.Elem())
	case t.Kind() == reflect.Map && s.AdditionalProperties != nil:
		_, err = applyTags(s.AdditionalProperties, t.Elem())
	case len(s.Properties) > 0:
		declared = make([]string, 0, len(s.Properties))
		for _, f := range slices.Backward(reflect.VisibleFields(t)) { // of fields with one name, the last made the property
			name := jsonName(f)
			property := s.Properties[name]
			if property == nil || slices.Contains(declared, name) {
				continue
			}
			declared = append(declared, name)
			keywords, fault := optag.Read(string(f.Tag), tagType(property))
			if fault != nil {
				return nil, fmt.Errorf("field %s: %s", f.Name, fault.Message)
			}
			for _, k := range keywords {
				set(property, k)
			}
			if _, err := applyTags(property, f.Type); err != nil {
				return nil, err
			}
		}
		slices.Reverse(declared)
	}
	return declared, err
}

// visibleFields yields reflect.VisibleFields, at a fraction of its cost for a struct that embeds nothing.
func visibleFields(t reflect.Type) iter.Seq[reflect.StructField] {
	return func(yield func(reflect.StructField) bool) {
		for i := range t.NumField() {
			f := t.Field(i)
			if f.Anonymous { // the fields before it are the first visible ones
				slices.Values(reflect.VisibleFields(t)[i:])(yield)
				return
			}
			if !yield(f) {
				return
			}
		}
	}
}

// jsonName is the name of a field's property, or "" when it has none of its own.
func jsonName(f reflect.StructField) string {
	tag := f.Tag.Get("json")
	if f.Anonymous || !f.IsExported() || tag == "-" {
		return ""
	}
	if name, _, _ := strings.Cut(tag, ","); name != "" {
		return name
	}
	return f.Name
}

func tagType(s *jsonschema.Schema) optag.Type {
	t := optag.Type{Name: s.Type}
	for _, name := range s.Types {
		if name == "null" {
			t.Nullable = true
		} else {
			t.Name = name
		}
	}
	if s.Items != nil {
		t.Items = new(tagType(s.Items))
	}
	return t
}

// set is a switch and not an Unmarshal because it runs for every tag at every start of a program.
func set(s *jsonschema.Schema, k optag.Keyword) {
	if k.Items {
		s = s.Items
	}
	var f float64
	if n, ok := k.Value.(json.Number); ok {
		f, _ = n.Float64()
	}
	switch k.Name {
	case "type":
		s.Type, s.Types = k.Value.(string), nil
	case "default":
		s.Default, _ = json.Marshal(k.Value) // a JSON value always encodes
	case "enum":
		s.Enum = k.Value.([]any)
	case "minimum":
		s.Minimum = new(f)
	case "maximum":
		s.Maximum = new(f)
	case "exclusiveMinimum":
		s.ExclusiveMinimum = new(f)
	case "exclusiveMaximum":
		s.ExclusiveMaximum = new(f)
	case "minLength":
		s.MinLength = new(int(f))
	case "maxLength":
		s.MaxLength = new(int(f))
	case "minItems":
		s.MinItems = new(int(f))
	case "maxItems":
		s.MaxItems = new(int(f))
	case "pattern":
		s.Pattern = k.Value.(string)
	case "format":
		s.Format = k.Value.(string)
	case "uniqueItems":
		s.UniqueItems = true
	default:
		panic("op: no schema field for tag " + k.Name)
	}
}

// shapeOf gives what shape.Of would for the schema's JSON form, without the cost of encoding it.
// What does not encode is left out here, and reported when the schema is compiled.
func shapeOf(s *jsonschema.Schema, declared []string) *shape.Shape {
	if s.Not != nil && reflect.ValueOf(s.Not).Elem().IsZero() {
		return never
	}
	out := &shape.Shape{
		Types: s.Types, Pattern: s.Pattern,
		Minimum: s.Minimum, Maximum: s.Maximum, ExclusiveMinimum: s.ExclusiveMinimum, ExclusiveMaximum: s.ExclusiveMaximum,
		MinLength: s.MinLength, MaxLength: s.MaxLength, MinItems: s.MinItems, MaxItems: s.MaxItems,
	}
	if s.Type != "" {
		out.Types = onlyType(s.Type)
	}
	if s.Default != nil {
		out.Default, _ = ValueOf(s.Default)
	}
	out.Enum = slices.Clone(s.Enum)
	for i, choice := range out.Enum {
		out.Enum[i], _ = ValueOf(choice)
	}
	if s.Items != nil && s.PrefixItems == nil {
		out.Items = shapeOf(s.Items, nil)
	}
	if s.AdditionalProperties != nil && s.PatternProperties == nil {
		out.Additional = shapeOf(s.AdditionalProperties, nil)
	}
	out.Properties = slices.Grow(out.Properties, len(s.Properties))
	for _, name := range shape.Order(s.Properties, declared) {
		p := cmp.Or(s.Properties[name], anything)
		out.Properties = append(out.Properties,
			shape.Property{Name: name, Description: p.Description, Required: slices.Contains(s.Required, name), Shape: shapeOf(p, nil)})
	}
	return out
}

var jsonTypes = []string{"string", "integer", "number", "boolean", "array", "object"}

// onlyType is []string{name}, without an allocation for every key of every command.
func onlyType(name string) []string {
	if i := slices.Index(jsonTypes, name); i >= 0 {
		return jsonTypes[i : i+1 : i+1]
	}
	return []string{name}
}

var (
	never    = &shape.Shape{Never: true}
	anything = &jsonschema.Schema{}
)

// badDefault finds a default that its own schema refuses, which would fail every request that leaves it out.
func badDefault(s *shape.Shape) (pointer, why string) {
	if s == nil {
		return "", ""
	}
	if s.Default != nil {
		if why := s.Misfit(s.Default); why != "" {
			return "", why
		}
	}
	for _, p := range s.Properties {
		if pointer, why := badDefault(p.Shape); why != "" {
			return validate.Pointer(p.Name) + pointer, why
		}
	}
	for _, member := range [...]*shape.Shape{s.Items, s.Additional} {
		if pointer, why := badDefault(member); why != "" {
			return "/*" + pointer, why
		}
	}
	return "", ""
}
