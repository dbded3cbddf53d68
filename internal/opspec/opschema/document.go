package opschema

import (
	"maps"
	"slices"
)

// Document is the JSON form of a schema, or of its list of properties: an object whose members keep their order.
type Document []Member

// Member is one member of a [Document]. Its value is a JSON value, a Document or [Unknown].
type Member struct {
	Key    string
	Value  any
	Origin any // of the property that it describes, if it does
}

// Unknown stands in a [Document] for what the linter could not work out.
type Unknown struct{}

// Published returns the schema of an input or a result as clients see it. It has no default with a secret in it.
//
// It avoids two valid forms that clients refuse: true and false as the schema of a property, and an object without
// properties at the root.
func (s *Schema) Published() any {
	if s.Types == Object && s.Properties == nil {
		s = new(*s)
		s.Properties = []Property{}
	}
	return s.document("", false)
}

// Unpublished returns the schema with all its defaults, as Spec.InputSchema gets it.
func (s *Schema) Unpublished() any { return s.document("", true) }

func (s *Schema) document(description string, secrets bool) any {
	if s.Unknown {
		return Unknown{}
	}
	d := Document{}
	add := func(key string, value any, present bool) {
		if present {
			d = append(d, Member{Key: key, Value: value})
		}
	}
	if name := s.Types.Name(); name != "" {
		add("type", name, true)
	} else {
		add("type", values(s.Types.Names()), s.Types != 0)
	}
	add("description", description, description != "")
	add("not", Document{}, s.Never)
	add("format", s.Format, s.Format != "")
	add("contentEncoding", "base64", s.Form == Bytes && s.Items == nil)
	add("pattern", s.Pattern, s.Pattern != "")
	add("enum", s.Enum, s.Enum != nil)
	add("enum", Unknown{}, s.UnknownEnum)
	add("default", s.Default, s.Default != nil && (secrets || s.Secrets(nil, s.Default) == nil))
	for _, b := range s.Bounds {
		add(b.Keyword, b.Limit, s.Form != Duration)
	}
	add("uniqueItems", true, s.UniqueItems)
	add("writeOnly", true, s.WriteOnly)
	if s.Items != nil {
		add("items", s.Items.document("", secrets), true)
	}

	properties, required := Document{}, []string(nil)
	for _, p := range s.Properties {
		properties = append(properties, Member{p.Name, p.document(p.Description, secrets), p.Origin})
		if p.Required {
			required = append(required, p.Name)
		}
	}
	add("properties", properties, s.Properties != nil)
	add("required", values(required), required != nil && (s.Patched == nil || s.Patched.required == nil))
	if s.Additional != nil {
		additional := s.Additional.document("", secrets)
		if keywords, ok := additional.(Document); s.Additional.Never || ok && len(keywords) == 0 {
			additional = !s.Additional.Never
		}
		add("additionalProperties", additional, true)
	}
	if s.Patched != nil {
		for _, keyword := range slices.Sorted(maps.Keys(s.Patched.Keywords)) {
			add(keyword, withoutSecretDefaults(Clone(s.Patched.Keywords[keyword])), true)
		}
	}
	return d
}

// withoutSecretDefaults removes, in place, the default of each secret in a part of a patched schema, such as $defs.
func withoutSecretDefaults(part any) any {
	switch v := part.(type) {
	case []any:
		for _, item := range v {
			withoutSecretDefaults(item)
		}
	case map[string]any:
		if v["format"] == "password" || v["writeOnly"] == true {
			delete(v, "default")
		}
		for _, member := range v {
			withoutSecretDefaults(member)
		}
	}
	return part
}

func values(texts []string) []any {
	all := make([]any, len(texts))
	for i, text := range texts {
		all[i] = text
	}
	return all
}
