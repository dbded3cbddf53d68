package schema

import (
	"regexp"
	"slices"
	"sync"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// The page of OP208 in diagnostics.md links to a report for each form that this file refuses.

var portableKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`) })

// portableRoot checks the forms that clients refuse only at the root.
func (c *checker) portableRoot() {
	root := c.root
	for _, keyword := range [...]string{"oneOf", "anyOf", "allOf", "not"} {
		if v := root.Get(keyword); len(v.Elems()) > 0 || keyword == "not" && sure(root, keyword).Is(jsonv.Object) {
			c.add(Portability, v, "%s at the root makes OpenAI's API refuse the tool; move it under a property, or check it in the handler", keyword)
		}
	}
	for _, property := range root.Get("properties").Fields() {
		if !portableKey().MatchString(property.Key) {
			c.add(Portability, property.Value, `this name makes Anthropic's API refuse every request; use 1 to 64 ASCII letters, digits, "_", "-" and "."`)
		}
		if property.Value.IsTrue() {
			c.add(Unlistable, property.Value, "the bare schema true, which a field of type any gets, makes Claude Code and OpenCode drop every tool of the server; give it a description or a type")
		}
	}
	if root.Get("type").Str() == "object" && !root.Open && root.Get("properties") == nil && !composed(root) {
		c.add(Portability, root, `an object without "properties" makes OpenAI's API refuse the tool; give it an empty one`)
	}
	if types := Types(root); sure(root, "type").Known() && !slices.Contains(types, "object") {
		c.add(NoObject, root, "a root that is no object makes clients on the TypeScript SDK drop every tool of the server; wrap it in a struct")
	}
}

// portableParts checks the properties and the items of the schema s.
func (c *checker) portableParts(s *jsonv.Node) {
	for child := range Children(s) {
		if child.Schema.IsTrue() && (child.Keyword == "items" || child.Keyword == "properties" && s != c.root) {
			c.add(Portability, child.Schema, "the bare schema true, which the type any gets, makes Fireworks' API refuse the tool; say what it holds")
		}
	}
}

// Refused reports whether f is a valid form that a major client refuses, in the schema of an input or else of an output.
func (f Fault) Refused(isInput bool) bool {
	return f.Kind == Unlistable || f.Kind == Portability && isInput || f.Kind == NoObject && !isInput
}
