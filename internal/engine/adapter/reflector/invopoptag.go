package reflector

import (
	"slices"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

// tagKeys gives the options of invopop's jsonschema tag that each JSON type reads.
var tagKeys = map[string][]string{
	"string":  {"minLength", "maxLength", "pattern", "format", "readOnly", "writeOnly", "default", "example", "enum"},
	"number":  {"multipleOf", "minimum", "maximum", "exclusiveMaximum", "exclusiveMinimum", "default", "example", "enum"},
	"boolean": {"default"},
	"array":   {"minItems", "maxItems", "uniqueItems", "default", "format", "pattern"},
}

// splitTag parts a tag at the commas that no backslash precedes.
func splitTag(tag string) []string {
	const comma = "\x00"
	options := strings.Split(strings.ReplaceAll(tag, `\,`, comma), ",")
	for i := range options {
		options[i] = strings.ReplaceAll(options[i], comma, ",")
	}
	return options
}

// readTags applies a field's tags to its schema n, and flags the first option that the reflector ignores.
func (r *invopop) readTags(f adapter.Field, n, parent *jsonv.Node, required bool) {
	n.Delete("description")
	if text := f.Tag.Get("jsonschema_description"); text != "" {
		n.Set("description", jsonv.NewString(text))
	}
	options := splitTag(f.Tag.Get("jsonschema"))
	rest := slices.DeleteFunc(slices.Clone(options), func(option string) bool { return general(option, n, parent) })
	if kind := n.Get("type").Str(); f.Quoted && slices.Contains([]string{"integer", "number", "boolean"}, kind) && !r.Before(library.Invopop, "v0.14.0") {
		n.Set("type", jsonv.NewString("string"))
	}
	ignored := slices.DeleteFunc(rest, func(option string) bool {
		// Words that only repeat what holds anyway do no harm.
		harmless := option == "" || option == "required" || option == "nullable" || option == "required="+strconv.FormatBool(required) ||
			!required && (option == "optional" || option == "omitempty")
		return typed(option, n) || harmless
	})
	if r.Comments && n.Get("description") == nil {
		n.Members = append(n.Members, jsonv.Member{Key: "description", Value: new(jsonv.Node), Maybe: true})
	}
	for extra := range strings.SplitSeq(f.Tag.Get("jsonschema_extras"), ",") {
		if key, _, ok := strings.Cut(extra, "="); ok {
			n.Set(key, new(jsonv.Node))
		}
	}
	adapter.Walk(n, func(part *jsonv.Node) { r.Locate(part, f.At) })
	if len(ignored) == 0 {
		return
	}
	o := model.Observation{Kind: model.IgnoredOption, Field: f.Name, Detail: ignored[0], SchemaType: n.Get("type").Str()}
	key, _, hasValue := strings.Cut(ignored[0], "=")
	if i := slices.Index(options, ignored[0]); i > 0 && strings.HasPrefix(options[i-1], "description=") && (!hasValue || strings.Contains(key, " ")) {
		o.Kind = model.CutDescription
	}
	r.flaw(n, always, o)      // for a program that takes the properties alone
	r.flaw(parent, always, o) // since n may yet be replaced by true
}

// general applies an option that does not depend on the type, and reports whether it is one.
func general(option string, n, parent *jsonv.Node) bool {
	key, value, ok := strings.Cut(option, "=")
	if !ok {
		return false
	}
	keyword := strings.Replace(key[:min(len(key), 5)], "of", "Of", 1)
	switch key {
	case "title", "description", "type":
		if n.Delete(key); value != "" {
			n.Set(key, jsonv.NewString(value))
		}
	case "anchor":
		n.Set("$anchor", jsonv.NewString(value))
	case "oneof_type", "anyof_type":
		n.Delete("type")
		for name := range strings.SplitSeq(value, ";") {
			add(n, keyword, object("type", name))
		}
	case "oneof_required", "anyof_required":
		parent.Set(keyword, new(jsonv.Node))
	case "oneof_ref", "anyof_ref":
		n.Members, n.Open = nil, true
	default:
		return false
	}
	return true
}

func add(n *jsonv.Node, keyword string, item *jsonv.Node) {
	n.Set(keyword, jsonv.NewArray(append(n.Get(keyword).Elems(), item)...))
}

// typed applies an option that depends on the type, and reports whether it had any effect.
func typed(option string, n *jsonv.Node) bool {
	key, text, ok := strings.Cut(option, "=")
	kind := strings.Replace(n.Get("type").Str(), "integer", "number", 1)
	items := n.Get("items")
	if !ok || kind != "string" && strings.Contains(text, "=") {
		return false
	}
	if kind == "array" && (!slices.Contains(tagKeys[kind], key) || key == "format" || key == "pattern") {
		return items.Is(jsonv.Unknown) || items.Is(jsonv.Object) && items.Get("type").Str() != "array" && typed(option, items)
	}
	if !slices.Contains(tagKeys[kind], key) {
		return false
	}
	value := jsonv.NewString(text)
	switch {
	case key == "uniqueItems" || strings.HasSuffix(key, "Only"):
		if on, _ := strconv.ParseBool(text); !on && key != "uniqueItems" {
			return true
		}
		value = jsonv.NewBool(true)
	case kind == "number" || kind == "boolean" || strings.HasPrefix(key, "m"):
		value, _ = jsonv.Parse([]byte(text))
		if want := map[bool]jsonv.Kind{false: jsonv.Number, true: jsonv.Bool}[kind == "boolean"]; !value.Is(want) {
			return false
		}
	}
	switch {
	case key == "example":
		add(n, "examples", value)
	case key == "enum", key == "default" && kind == "array":
		add(n, key, value)
	default:
		n.Set(key, value)
	}
	return true
}
