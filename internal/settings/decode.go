package settings

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/spelling"
)

// decode fills s from the text of a settings file.
func (s *Settings) decode(data []byte) error {
	var doc yaml.Node
	if err := yaml.Unmarshal(data, &doc); err != nil {
		return s.syntaxError(err, data)
	}
	if len(doc.Content) == 0 {
		return nil
	}
	root := doc.Content[0]
	// The library's own complaints name Go types, so the shape is checked first, in the file's terms.
	if err := s.check(root, reflect.TypeFor[Settings](), "the file"); err != nil {
		return err
	}
	if err := root.Decode(s); err != nil {
		return s.syntaxError(err, data)
	}
	return nil
}

var yamlLine = regexp.MustCompile(`line (\d+): (.*)`)

// commonMistakes are causes of syntax errors that the library's messages do not name.
// Their patterns are compiled only for a file that has such an error.
var commonMistakes = []struct{ pattern, message string }{
	{`(?m)^ *\t`, "YAML cannot be indented with tabs; use spaces"},
	{"(?m)^```", "a Markdown fence is not YAML; delete it"},
	{`(?m)^[ -]*([^\s#]*:)?\x{a0}`, "YAML does not take a no-break space (U+00A0) for a space"},
}

func (s *Settings) syntaxError(err error, data []byte) error {
	for _, mistake := range commonMistakes {
		if at := regexp.MustCompile(mistake.pattern).FindIndex(data); at != nil {
			return s.errorAt(1+strings.Count(string(data[:at[0]]), "\n"), "%s", mistake.message)
		}
	}
	advice := ""
	if strings.Contains(string(data), "- *") {
		advice = `; a glob that starts with * needs quotes, as in "**/gen.go"`
	}
	if m := yamlLine.FindStringSubmatch(err.Error()); m != nil {
		line, _ := strconv.Atoi(m[1]) // digits, by the pattern
		return s.errorAt(line, "%s%s", m[2], advice)
	}
	return fmt.Errorf("%s: %w%s", s.File(), err, advice)
}

// check reports every way in which node, the value of key, does not fit t.
func (s *Settings) check(node *yaml.Node, t reflect.Type, key string) error {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	want := func(what string) error { return s.errorAt(node.Line, "%s must be %s", key, what) }
	isNull := node.Tag == "!!null"
	var errs []error
	switch {
	case t == reflect.TypeFor[Switches]():
		if node.Kind != yaml.MappingNode && !isNull {
			return want(`a map such as "OP203: off"`)
		}
		for pair := range slices.Chunk(node.Content, 2) {
			if _, ok := decodeSwitch(pair[0], pair[1]); !ok {
				errs = append(errs, s.errorAt(pair[1].Line, "%s must be error, warning, on or off", pair[0].Value))
			}
		}
	case t == reflect.TypeFor[library.Forks]():
		return s.checkForks(node)
	case t == reflect.TypeFor[spelling.Style]():
		return s.checkStyle(node, key)
	case t == reflect.TypeFor[Budget]():
		return s.checkBudget(node, key)
	case t.Kind() == reflect.Struct:
		if node.Kind != yaml.MappingNode && !isNull {
			return want("a map with the keys " + strings.Join(keysOf(t), ", "))
		}
		for pair := range slices.Chunk(node.Content, 2) {
			errs = append(errs, s.checkField(pair[0], pair[1], t))
		}
	case t.Kind() == reflect.Slice:
		if node.Kind != yaml.SequenceNode && !isNull {
			return want("a list")
		}
		for _, item := range node.Content {
			if s.lines == nil {
				s.lines = map[string][]int{}
			}
			s.lines[key] = append(s.lines[key], item.Line)
			errs = append(errs, s.checkEntry(item, t.Elem(), key))
		}
	case isNull || node.Decode(reflect.New(t).Interface()) != nil:
		return want(map[reflect.Kind]string{reflect.Bool: "on or off", reflect.Int: "a number", reflect.String: "a string"}[t.Kind()])
	}
	return errors.Join(errs...)
}

func (s *Settings) checkField(key, value *yaml.Node, t reflect.Type) error {
	keys := keysOf(t)
	for field := range t.Fields() {
		if field.Tag.Get("yaml") == key.Value && slices.Contains(keys, key.Value) {
			return s.check(value, field.Type, key.Value)
		}
	}
	return s.errorAt(key.Line, "unknown key %q%s (the keys here are %s)", key.Value, hint(key.Value, keys), strings.Join(keys, ", "))
}

var funcName = regexp.MustCompile(`^[^\s()*]+\.[\pL_][\pL\pN_]*$`)

// checkEntry checks the shape and then the meaning of one entry of the list under key.
func (s *Settings) checkEntry(node *yaml.Node, t reflect.Type, key string) error {
	if err := s.check(node, t, "an entry of "+key); err != nil {
		return err
	}
	entry := reflect.New(t).Interface()
	if err := node.Decode(entry); err != nil {
		return s.syntaxError(err, nil)
	}
	switch e := entry.(type) {
	case *string:
		if key == "exclude" && (*e == "" || !doublestar.ValidatePattern(*e)) {
			return s.errorAt(node.Line, "%q is not a valid glob", *e)
		}
	case *Passthrough:
		if !funcName.MatchString(e.Func) {
			return s.errorAt(node.Line, "func is %q; write import/path.Func, import/path.Type.Method or import/path.Type", e.Func)
		}
		if e.Argument < 1 {
			return s.errorAt(node.Line, "%s needs an argument, counted from 1", e.Func)
		}
	case *Manifest:
		if e.File == "" || (e.Package == "") == (e.OpenRPC == "") {
			return s.errorAt(node.Line, "a manifest needs file, and either package or openrpc")
		}
	}
	return nil
}

func keysOf(t reflect.Type) []string {
	var keys []string
	for field := range t.Fields() {
		if key := field.Tag.Get("yaml"); key != "-" && key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

// hint suggests the candidate that word may be a misspelling of, as the tail of a message.
func hint(word string, candidates []string) string {
	if near := spelling.Nearest(word, candidates); near != "" {
		return fmt.Sprintf("; did you mean %q?", near)
	}
	return ""
}
