package opschema

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/opvet/opvet/internal/json/payload"
)

const (
	numbers = Integer | Number
	scalars = Boolean | numbers | String
)

// keywordTag declares a struct tag that adds the schema keyword of the same name.
type keywordTag struct {
	name  string
	types Types // that it applies to; none is all
	items bool  // on a slice or a map, it applies to the items
	apply func(s *Schema, name, text string) error
}

var keywordTags = []keywordTag{
	{"default", 0, false, setDefault},
	{"enum", scalars, true, setEnum},
	{"minimum", numbers, true, setLimit},
	{"maximum", numbers, true, setLimit},
	{"exclusiveMinimum", numbers, true, setLimit},
	{"exclusiveMaximum", numbers, true, setLimit},
	{"minLength", String, true, setCount},
	{"maxLength", String, true, setCount},
	{"pattern", String, true, setPattern},
	{"format", scalars, true, setFormat},
	{"minItems", Array, false, setCount},
	{"maxItems", Array, false, setCount},
	{"uniqueItems", Array, false, setUnique},
}

// fieldTags is what a field's tag says, apart from its json key.
type fieldTags struct {
	schema *Schema // that of the field's type, with the keywords of the tags
	// description is the jsonschema key, and described is set if the tag has that at all.
	description string
	described   bool
	// foreignDescription is set when it has jsonschema_description, the key of another library.
	foreignDescription bool
}

// readTags reads the tag of a field whose type has the given schema. Keys of other libraries are passed over.
func readTags(ofType *Schema, tag string) (fieldTags, error) {
	tags, seen := fieldTags{schema: ofType}, 0
	known := !ofType.Unknown && (ofType.Items == nil || !ofType.Items.Unknown) && (ofType.Additional == nil || !ofType.Additional.Unknown)
	for key, literal, rest := nextTag(tag); key != ""; key, literal, rest = nextTag(rest) {
		switch key {
		case "json":
			continue
		case "jsonschema":
			tags.description, tags.described = unquote(literal)
			continue
		case "jsonschema_description":
			tags.foreignDescription = true
			continue
		}
		i := slices.IndexFunc(keywordTags, func(t keywordTag) bool { return len(t.name) == len(key) && strings.EqualFold(t.name, key) })
		if i < 0 || !known {
			continue
		}
		if tags.schema == ofType {
			tags.schema = new(*ofType)
		}
		err := keywordTags[i].set(tags.schema, key, literal)
		if err == nil && seen&(1<<i) != 0 {
			err = errors.New("it is given twice")
		}
		switch seen |= 1 << i; {
		case err == nil:
		case keywordTags[i].name == "default" && (strings.Contains(tag, `format:"password"`) || ofType.HoldsSecret()):
			return fieldTags{schema: ofType}, errors.New("tag default cannot be used: it is malformed or of the wrong type, and as a secret it is not shown")
		default:
			return fieldTags{schema: ofType}, fmt.Errorf("tag %s:%s cannot be used: %w", key, literal, err)
		}
	}
	return tags, nil
}

// nextTag cuts the first key:"value" from a tag. reflect.StructTag takes a malformed value for an absent
// one, which would drop a constraint in silence.
func nextTag(tag string) (key, literal, rest string) {
	start, colon := 0, 0
	for ; colon < len(tag) && tag[colon] != ':'; colon++ {
		if c := tag[colon]; c <= ' ' || c == ',' || c == ';' {
			start = colon + 1
		}
	}
	if colon == len(tag) {
		return "", "", ""
	}
	key, rest = tag[start:colon], tag[colon+1:]
	if strings.HasPrefix(rest, `"`) {
		if end := 1 + strings.IndexByte(rest[1:], '"'); end > 0 && rest[end-1] != '\\' { // the usual case, without a look at each byte
			return key, rest[:end+1], rest[end+1:]
		}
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

// unquote reads a literal that nextTag has cut, which must be a Go string in double quotes.
func unquote(literal string) (text string, ok bool) {
	if len(literal) < 2 || literal[0] != '"' || literal[len(literal)-1] != '"' {
		return "", false
	}
	if strings.IndexByte(literal, '\\') < 0 {
		return literal[1 : len(literal)-1], true
	}
	text, err := strconv.Unquote(literal)
	return text, err == nil
}

func (t keywordTag) set(s *Schema, key, literal string) error {
	if key != t.name {
		return fmt.Errorf("it is spelled %s", t.name)
	}
	text, ok := unquote(literal)
	if !ok {
		return errors.New("its value must be a Go string in double quotes, with each backslash doubled")
	}
	switch {
	case t.items && s.Items != nil:
		s.Items = new(*s.Items)
		s = s.Items
	case t.items && s.IsMap():
		s.Additional = new(*s.Additional)
		s = s.Additional
	}
	has := s.Type()
	if s.Form == Duration { // it is written as a string, but compared as a number
		has = Integer
	}
	if t.types != 0 && t.types&has == 0 {
		return fmt.Errorf("it applies only to type %s", strings.Join(t.types.Names(), " or "))
	}
	return t.apply(s, key, text)
}

func setDefault(s *Schema, _, text string) (err error) {
	s.Default, err = tagValue(s, text)
	return err
}

// tagValue reads a string as it stands, an array as JSON or as a list with commas, and all else as JSON.
func tagValue(s *Schema, text string) (any, error) {
	want := s.Type()
	switch {
	case s.Form == Duration:
		_, written, err := tagDuration(text)
		return written, err
	case want == String:
		return text, nil
	case s.Items != nil && !strings.HasPrefix(text, "["):
		return tagList(s.Items, text)
	}
	if n, err := strconv.Atoi(text); err == nil && strconv.Itoa(n) == text && want&numbers != 0 { // the usual case, without a decoder
		return json.Number(text), nil
	}
	value, faults := payload.Decode([]byte(text))
	switch {
	case faults != nil && want&scalars == 0:
		return nil, fmt.Errorf("%q is not JSON", text)
	case faults != nil, !want.allows(value):
		return nil, fmt.Errorf("%q is not of type %s", text, want.Name())
	}
	return value, nil
}

// tagDuration reads a duration such as 90s. As elsewhere in Go source, a bare integer counts nanoseconds.
func tagDuration(text string) (d time.Duration, written string, err error) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return time.Duration(n), time.Duration(n).String(), nil
	}
	if d, err = time.ParseDuration(text); err != nil {
		return 0, "", fmt.Errorf("%q is not a duration such as 90s", text)
	}
	return d, text, nil
}

func tagList(item *Schema, text string) ([]any, error) {
	values := make([]any, 0, strings.Count(text, ",")+1)
	if text == "" {
		return values, nil
	}
	for word := range strings.SplitSeq(text, ",") {
		value, err := tagValue(item, strings.TrimSpace(word))
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

func setEnum(s *Schema, _, text string) error {
	values, err := tagList(s, text)
	if err == nil {
		s.Enum, err = choices(values, s)
	}
	s.UnknownEnum = false
	return err
}

// choices checks the values of an enum, and adds null if the schema allows it.
func choices(values []any, s *Schema) ([]any, error) {
	if len(values) == 0 {
		return nil, errors.New("it allows no value")
	}
	for i, value := range values {
		if !s.Type().allows(value) {
			return nil, fmt.Errorf("it lists %s, which is not of type %s", payload.Show(value), s.Type().Name())
		}
		if slices.Contains(values[:i], value) {
			return nil, fmt.Errorf("it lists %s twice", payload.Show(value))
		}
	}
	if s.Nullable() {
		values = append(values, nil)
	}
	return values, nil
}

// setLimit refuses a number that a float64 cannot hold, since that is how clients read a schema.
func setLimit(s *Schema, keyword, text string) error {
	if s.Form == Duration {
		d, _, err := tagDuration(text)
		s.bound(Bound{keyword, json.Number(strconv.FormatInt(int64(d), 10))})
		return err
	}
	if n, err := strconv.ParseInt(text, 10, 32); err == nil { // the usual case, without fractions
		s.bound(Bound{keyword, json.Number(strconv.FormatInt(n, 10))})
		return nil
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || !json.Valid([]byte(text)) {
		return fmt.Errorf("%q is not a number", text)
	}
	served, _ := json.Marshal(f) // it is finite
	exact, ok := new(big.Rat).SetString(text)
	if !ok || exact.Cmp(rational(json.Number(served))) != 0 {
		return fmt.Errorf("the schema would round it to %s", served)
	}
	s.bound(Bound{keyword, json.Number(served)})
	return nil
}

func setCount(s *Schema, keyword, text string) error {
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return fmt.Errorf("%q is not a count", text)
	}
	s.bound(Bound{keyword, json.Number(strconv.FormatUint(n, 10))})
	if keyword == "minItems" && n > 0 { // otherwise null would pass, and reach the operation as an empty slice
		s.Types &^= Null
	}
	return nil
}

var errEmpty = errors.New("it is empty")

func setPattern(s *Schema, _, text string) error {
	if s.Pattern = text; text == "" {
		return errEmpty
	}
	_, err := syntax.Parse(text, syntax.Perl)
	return err
}

func setFormat(s *Schema, _, text string) error {
	if s.Format = text; text == "" {
		return errEmpty
	}
	return nil
}

func setUnique(s *Schema, _, text string) error {
	if s.UniqueItems = true; text != "true" {
		return errors.New(`its only value is "true"`)
	}
	return nil
}
