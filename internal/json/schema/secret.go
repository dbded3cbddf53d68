package schema

import (
	"slices"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// Secret is a part of a value that its schema says must not be shown.
type Secret struct {
	// Path names the part, such as user.tokens[].value. The members of a map are *.
	Path string
	// Mark says how the schema marks it: "format: password" or "writeOnly".
	Mark string
	// Nodes lead from the root schema to the value of the keyword that marks it, through any references.
	Nodes []*jsonv.Node
}

// Secrets lists the secrets that a value of the schema root is proven to be able to hold, each marked schema once.
// A definition counts only if a reference leads to it.
func (l *Links) Secrets(root *jsonv.Node) (secrets []Secret) {
	seen := map[*jsonv.Node]bool{}
	var visit func(s *jsonv.Node, path string, around []*jsonv.Node)
	visit = func(s *jsonv.Node, path string, around []*jsonv.Node) {
		if s == nil || seen[s] {
			return
		}
		seen[s], around = true, append(around, s)
		if mark, keyword := secretMark(s); keyword != nil {
			secrets = append(secrets, Secret{path, mark, append(slices.Clip(around), keyword)})
			return
		}
		visit(l.Target(s), path, around)
		for child := range Children(s) {
			if inner, holdsValue := childPath(path, child); holdsValue {
				visit(child.Schema, inner, around)
			}
		}
	}
	visit(root, "", nil)
	return secrets
}

func secretMark(s *jsonv.Node) (mark string, keyword *jsonv.Node) {
	if format := sure(s, "format"); format.Str() == "password" {
		return "format: password", format
	}
	if writeOnly := sure(s, "writeOnly"); writeOnly.IsTrue() {
		return "writeOnly", writeOnly
	}
	return "", nil
}

// childPath returns the path of the value that a subschema describes. Some describe none, such as that of not.
func childPath(path string, child Child) (_ string, holdsValue bool) {
	member := func(name string) string {
		if path == "" {
			return name
		}
		return path + "." + name
	}
	switch child.Keyword {
	case "properties":
		return member(child.Name), true
	case "additionalProperties", "patternProperties", "unevaluatedProperties":
		return member("*"), true
	case "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains":
		return path + "[]", true
	case "allOf", "anyOf", "oneOf", "then", "else", "dependentSchemas", "dependencies":
		return path, true
	}
	return "", false
}

// Describe completes a sentence about a result that holds the secret.
func (s Secret) Describe() string {
	if s.Path == "" {
		return "is marked " + s.Mark
	}
	return "has " + jsonv.NewString(s.Path).String() + ", which is marked " + s.Mark
}
