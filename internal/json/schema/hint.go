package schema

import (
	"fmt"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/spelling"
)

// Hint returns `; did you mean "key"?` for the key of an object that word most likely misspells, or "".
func Hint(word string, object *jsonv.Node) string {
	const most = 500 // keys, so that a huge document full of faults is still refused quickly
	var keys []string
	for _, m := range object.Fields()[:min(len(object.Fields()), most)] {
		keys = append(keys, m.Key)
	}
	best := spelling.Nearest(word, keys)
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// typeWord returns the JSON Schema type that a word from another language stands for, or "".
func typeWord(word string) string {
	word = strings.TrimRight(strings.ToLower(word), "0123456789")
	switch {
	case isType(word):
		return word
	case word == "int", word == "uint", word == "long":
		return "integer"
	case word == "float", word == "double":
		return "number"
	case word == "bool":
		return "boolean"
	case word == "str", word == "text":
		return "string"
	case word == "list", word == "slice", strings.Contains(word, "[]") && !strings.HasPrefix(word, "map"):
		return "array"
	case word == "dict", word == "struct", strings.HasPrefix(word, "map"):
		return "object"
	}
	return ""
}

func useInstead(word string) string {
	if word == "" {
		return ""
	}
	return fmt.Sprintf("; use %q", word)
}

// respell returns the value that v was likely meant to be under s: "10" for 10, or 10 for "10".
func respell(s, v *jsonv.Node) *jsonv.Node {
	other := jsonv.NewString(v.Text)
	if v.Is(jsonv.String) {
		other, _ = jsonv.Parse([]byte(v.Text))
	} else if v.Text == "" {
		return nil
	}
	if other == nil || hasOneOf(v, Types(s)) || !hasOneOf(other, Types(s)) {
		return nil
	}
	return other
}

func hasOneOf(v *jsonv.Node, types []string) bool {
	for _, t := range types {
		if HasType(v, t) {
			return true
		}
	}
	return false
}
