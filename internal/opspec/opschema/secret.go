package opschema

import (
	"encoding/json"
	"slices"
)

// Secret reports whether the schema marks its value as one that must never be shown.
func (s *Schema) Secret() bool { return s != nil && (s.Format == "password" || s.WriteOnly) }

// HoldsSecret reports whether a value of the schema may be a secret, or have one inside.
func (s *Schema) HoldsSecret() bool { return s.holdsSecret(nil) }

// holdsSecret passes over the schemas in seen, which ends cycles of references and spares shared structs a second look.
func (s *Schema) holdsSecret(seen map[*Schema]bool) bool {
	if s == nil || s.Secret() || seen[s] {
		return s.Secret()
	}
	if len(s.Properties) > 0 || s.Patched != nil {
		if seen == nil {
			seen = map[*Schema]bool{}
		}
		seen[s] = true
	}
	return s.Items.holdsSecret(seen) || s.Additional.holdsSecret(seen) ||
		slices.ContainsFunc(s.Properties, func(p Property) bool { return p.holdsSecret(seen) }) ||
		slices.ContainsFunc(s.alternatives(), func(other *Schema) bool { return other.holdsSecret(seen) })
}

// alternatives lists the other schemas that a patch applies to the same value.
func (s *Schema) alternatives() []*Schema {
	if s.Patched == nil {
		return nil
	}
	p := s.Patched
	return slices.Concat(p.allOf, p.anyOf, p.oneOf, p.condition[1:], []*Schema{p.ref})
}

// secretAsAWhole reports whether to treat all of a value as a secret. That is also so when only a
// reference or a union marks something in it, since which of those applies depends on the value.
func (s *Schema) secretAsAWhole() bool {
	return s.Secret() || slices.ContainsFunc(s.alternatives(), (*Schema).HoldsSecret)
}

// SecretAt reports whether quoting the part of a value at a path might show a secret.
func (s *Schema) SecretAt(path []string) bool {
	switch {
	case s == nil:
		return false
	case len(path) == 0:
		return s.HoldsSecret()
	case s.secretAsAWhole():
		return true
	case s.Items != nil:
		return s.Items.SecretAt(path[1:])
	}
	return s.Member(path[0]).SecretAt(path[1:])
}

// Secrets appends the text of each secret in a value to list.
func (s *Schema) Secrets(list []string, value any) []string {
	if s == nil {
		return list
	}
	if s.secretAsAWhole() {
		Map(value, func(leaf any) any {
			if v, ok := leaf.(GoValue); ok {
				leaf = v.JSON
			}
			switch v := leaf.(type) {
			case string:
				list = append(list, v)
			case json.Number:
				list = append(list, string(v))
			}
			return nil
		})
		return list
	}
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			list = s.Items.Secrets(list, item)
		}
	case map[string]any:
		for name, member := range v {
			list = s.Member(name).Secrets(list, member)
		}
	}
	return list
}
