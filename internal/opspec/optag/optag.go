// Package optag reads the schema tags of an operation's struct fields.
//
// It is a pure function of a tag's text and the field's JSON type, so that the op library, which has a
// reflect.Type, and the linter, which has only source, arrive at the same keywords. The documentation
// of package op lists the tags.
package optag

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/opspec/shape"
)

// Code is the rule that every [Fault] falls under.
const Code = "OP205"

// Type is the JSON type in the schema that was inferred for a field.
type Type struct {
	Name     string // string, integer, number, boolean, array or object; "" allows every value
	Nullable bool   // the schema's types include null
	Items    *Type  // of an array
}

// Keyword is a schema keyword to set, replacing an inferred one of the same name.
type Keyword struct {
	Name  string
	Value any  // a JSON value, its numbers as [json.Number] and written as the served schema has them
	Items bool // it goes on the array's items, not on the field's own schema
}

// Fault is a tag that cannot be read.
type Fault struct {
	Tag     string // the tag's key, as written
	Message string // does not name the field
}

// reader declares one tag.
type reader struct {
	name  string
	types []string // that it applies to; nil is all
	items bool     // on an array, it applies to the items
	read  func(text string, t Type) (any, error)
}

var (
	numbers = []string{"integer", "number"}
	texts   = []string{"string"}
	arrays  = []string{"array"}
	scalars = []string{"string", "integer", "number", "boolean"}
)

var readers = []reader{
	{"default", nil, false, value},
	{"enum", scalars, true, enum},
	{"minimum", numbers, true, bound},
	{"maximum", numbers, true, bound},
	{"exclusiveMinimum", numbers, true, bound},
	{"exclusiveMaximum", numbers, true, bound},
	{"minLength", texts, true, count},
	{"maxLength", texts, true, count},
	{"pattern", texts, true, pattern},
	{"format", scalars, true, format},
	{"minItems", arrays, false, count},
	{"maxItems", arrays, false, count},
	{"uniqueItems", arrays, false, unique},
}

// Read returns the keywords that a field's whole tag asks for, in the order written, or its first fault.
// Keys of other libraries are passed over.
func Read(tag string, t Type) ([]Keyword, *Fault) {
	var keywords []Keyword
	for key, literal, rest := next(tag); key != ""; key, literal, rest = next(rest) {
		if key == "json" || key == "jsonschema" { // on nearly every field, at every start of a program
			continue
		}
		i := slices.IndexFunc(readers, func(r reader) bool { return len(r.name) == len(key) && strings.EqualFold(r.name, key) })
		if i < 0 {
			continue
		}
		k, err := readers[i].keyword(key, literal, t)
		if err == nil && slices.ContainsFunc(keywords, func(k Keyword) bool { return k.Name == key }) {
			err = errors.New("it is given twice")
		}
		if err != nil {
			return nil, &Fault{key, fmt.Sprintf("tag %s:%s cannot be used: %v", key, literal, err)}
		}
		keywords = append(keywords, k)
		if key == "minItems" && t.Nullable && k.Value != json.Number("0") {
			// Otherwise null would pass, and reach the operation as an empty slice.
			keywords = append(keywords, Keyword{Name: "type", Value: "array"})
		}
	}
	return keywords, nil
}

// next cuts the first key:"value" from a tag. reflect.StructTag takes a malformed value for an absent
// one, which would drop a constraint in silence.
func next(tag string) (key, literal, rest string) {
	key, rest, ok := strings.Cut(strings.TrimLeft(tag, " \t\n,;"), ":")
	if !ok {
		return "", "", ""
	}
	key = key[strings.LastIndexByte(key, ' ')+1:]
	if strings.HasPrefix(rest, `"`) {
		for i := 1; i < len(rest); i++ {
			switch rest[i] {
			case '\\':
				i++
			case '"':
				return key, rest[:i+1], rest[i+1:]
			}
		}
	}
	literal, rest, _ = strings.Cut(rest, " ")
	return key, literal, rest
}

func (r reader) keyword(key, literal string, t Type) (Keyword, error) {
	if key != r.name {
		return Keyword{}, fmt.Errorf("it is spelled %s", r.name)
	}
	text, err := strconv.Unquote(literal)
	if err != nil || literal[0] != '"' {
		return Keyword{}, errors.New("its value must be a Go string in double quotes, with each backslash doubled")
	}
	k := Keyword{Name: key, Items: r.items && t.Items != nil}
	if k.Items {
		t = *t.Items
	}
	if r.types != nil && !slices.Contains(r.types, t.Name) {
		return k, fmt.Errorf("it applies only to type %s", strings.Join(r.types, " or "))
	}
	k.Value, err = r.read(text, t)
	return k, err
}

// value reads a string as it stands, an array as JSON or as a list with commas, and all else as JSON.
func value(text string, t Type) (any, error) {
	switch {
	case t.Name == "string":
		return text, nil
	case t.Items != nil && !strings.HasPrefix(text, "["):
		return list(text, *t.Items)
	}
	v, ok := decode(text)
	got := shape.TypeOf(v)
	switch {
	case !ok && !slices.Contains(scalars, t.Name):
		return nil, fmt.Errorf("%q is not JSON", text)
	case !ok, t.Name != "" && got != t.Name && (t.Name != "number" || got != "integer"):
		return nil, fmt.Errorf("%q is not of type %s", text, t.Name)
	}
	return v, nil
}

func decode(text string) (v any, ok bool) {
	if n, err := strconv.Atoi(text); err == nil && strconv.Itoa(n) == text { // the usual case, without a decoder
		return json.Number(text), true
	}
	if !json.Valid([]byte(text)) {
		return nil, false
	}
	dec := json.NewDecoder(strings.NewReader(text))
	dec.UseNumber()
	err := dec.Decode(&v)
	return v, err == nil
}

func list(text string, t Type) ([]any, error) {
	values := make([]any, 0, strings.Count(text, ",")+1)
	if text == "" {
		return values, nil
	}
	for word := range strings.SplitSeq(text, ",") {
		v, err := value(strings.TrimSpace(word), t)
		if err != nil {
			return nil, err
		}
		values = append(values, v)
	}
	return values, nil
}

func enum(text string, t Type) (any, error) {
	values, err := list(text, t)
	if err != nil {
		return nil, err
	}
	if len(values) == 0 {
		return nil, errors.New("it allows no value")
	}
	for i, v := range values {
		if slices.Contains(values[:i], v) {
			return nil, fmt.Errorf("it lists %s twice", shape.Text(v))
		}
	}
	if t.Nullable {
		values = append(values, nil)
	}
	return values, nil
}

// bound reads a number that the schema will hold as a float64.
func bound(text string, _ Type) (any, error) {
	if n, err := strconv.ParseInt(text, 10, 32); err == nil {
		return json.Number(strconv.FormatInt(n, 10)), nil
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || !json.Valid([]byte(text)) {
		return nil, fmt.Errorf("%q is not a number", text)
	}
	served := shape.Text(f)
	exact, ok := new(big.Rat).SetString(text)
	if held, _ := new(big.Rat).SetString(served); !ok || exact.Cmp(held) != 0 {
		return nil, fmt.Errorf("the schema would round it to %s", served)
	}
	return json.Number(served), nil
}

func count(text string, _ Type) (any, error) {
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return nil, fmt.Errorf("%q is not a count", text)
	}
	return json.Number(strconv.FormatUint(n, 10)), nil
}

func pattern(text string, t Type) (any, error) {
	if _, err := syntax.Parse(text, syntax.Perl); err != nil {
		return nil, err
	}
	return format(text, t)
}

func format(text string, _ Type) (any, error) {
	if text == "" {
		return nil, errors.New("it is empty")
	}
	return text, nil
}

func unique(text string, _ Type) (any, error) {
	if text != "true" {
		return nil, errors.New(`its only value is "true"`)
	}
	return true, nil
}
