package compat

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// object is a schema as the validator takes it.
type object = map[string]any

// generator makes schemas, edits to them, and values for them. It shares no code with the comparison.
type generator struct {
	*rand.Rand
	names int // how many properties it has named
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) name() string {
	g.names++
	return fmt.Sprint("p", g.names)
}

var (
	words    = []any{"", "a", "b", "ab", "abc", "abcdef", "A1", "x-1", "42"}
	patterns = []string{"^[a-z]+$", "^a", "^[a-c]*$", "[0-9]"}
)

func (g *generator) scalar() object {
	s := object{"type": pick(g, "string", "string", "integer", "number", "boolean")}
	switch s["type"] {
	case "string":
		maps.Copy(s, pick(g, nil, nil, object{"enum": []any{"a", "b", "ab"}}, object{"minLength": 1}, object{"maxLength": 3}, object{"pattern": pick(g, patterns...)}))
	case "integer", "number":
		maps.Copy(s, pick(g, nil, object{"minimum": 1}, object{"minimum": 0, "maximum": 4}, object{"exclusiveMaximum": 3}, object{"multipleOf": 2}))
	}
	return s
}

func (g *generator) record(depth int) object {
	properties, required := object{}, []any{}
	for range 2 + g.IntN(2) {
		name := g.name()
		if properties[name] = g.schema(depth - 1); g.IntN(4) == 0 && properties[name].(object)["$ref"] == nil {
			required = append(required, name)
		}
	}
	s := object{"type": "object", "properties": properties, "required": required}
	maps.Copy(s, pick(g, nil, object{"additionalProperties": false}, object{"unevaluatedProperties": false}))
	if g.IntN(4) == 0 {
		maps.Copy(s, g.condition(s))
	}
	return s
}

// condition returns keywords that relate the properties of a record.
func (g *generator) condition(s object) object {
	names := slices.Sorted(maps.Keys(s["properties"].(object)))
	a, b := pick(g, names...), pick(g, names...)
	needs := func(names ...any) object { return object{"required": slices.Compact(names)} }
	return pick(g,
		object{"dependentRequired": object{a: []any{b}}},
		object{"dependentSchemas": object{a: needs(b)}},
		object{"not": needs(a, b)},
		object{"anyOf": []any{needs(a), needs(b)}},
		object{"oneOf": []any{needs(names[0]), needs(names[len(names)-1])}},
		object{"if": needs(a), "then": needs(b)},
		object{"patternProperties": object{"^x": g.scalar()}},
		object{"maxProperties": 2},
	)
}

func (g *generator) tagged(depth int) object {
	s := g.record(depth)
	s["properties"].(object)["kind"], s["required"] = object{"const": g.name()}, append(s["required"].([]any), "kind")
	return s
}

func (g *generator) schema(depth int) object {
	if depth <= 0 {
		return g.scalar()
	}
	switch g.IntN(12) {
	case 0, 1:
		return g.record(depth)
	case 2:
		return object{"type": "array", "items": g.schema(depth - 1)}
	case 3:
		return object{"type": "array", "prefixItems": []any{g.scalar(), g.scalar()}, pick(g, "items", "unevaluatedItems"): false}
	case 4:
		return object{"anyOf": []any{g.schema(depth - 1), pick(g, object{"type": "null"}, g.scalar(), g.record(1))}}
	case 5:
		return object{"oneOf": []any{g.tagged(depth), g.tagged(depth)}}
	case 6:
		return object{"type": "object", "additionalProperties": g.scalar()}
	case 7:
		return object{"$ref": "#"}
	}
	return g.scalar()
}

// places returns s and its subschemas that describe a whole value.
func places(s object) []object {
	all := []object{s}
	for _, keyword := range slices.Sorted(maps.Keys(s)) {
		var subs []any
		switch keyword {
		case "properties", "patternProperties":
			for _, name := range slices.Sorted(maps.Keys(s[keyword].(object))) {
				subs = append(subs, s[keyword].(object)[name])
			}
		case "anyOf", "oneOf", "prefixItems":
			subs = s[keyword].([]any)
		case "items", "additionalProperties":
			subs = []any{s[keyword]}
		}
		for _, sub := range subs {
			if sub, ok := sub.(object); ok && (len(sub) > 1 || sub["required"] == nil) {
				all = append(all, places(sub)...)
			}
		}
	}
	return all
}

// edit changes a schema in place, and reports whether it applied.
type edit func(g *generator, s object) bool

func set(onType, keyword string, values ...any) edit {
	return func(g *generator, s object) bool {
		if s["type"] != onType {
			return false
		}
		s[keyword] = pick(g, values...)
		return true
	}
}

func drop(keywords ...string) edit {
	return func(_ *generator, s object) bool {
		had := s[keywords[0]] != nil
		for _, keyword := range keywords {
			delete(s, keyword)
		}
		return had
	}
}

func onList(keyword string, change func(g *generator, list []any) []any) edit {
	return func(g *generator, s object) bool {
		list, _ := s[keyword].([]any)
		if len(list) > 0 {
			if list = change(g, list); len(list) > 0 || keyword == "required" {
				s[keyword] = list
				return true
			}
		}
		return false
	}
}

func onRecord(change func(g *generator, s, properties object, name string)) edit {
	return func(g *generator, s object) bool {
		properties, _ := s["properties"].(object)
		if len(properties) > 0 {
			change(g, s, properties, pick(g, slices.Sorted(maps.Keys(properties))...))
		}
		return len(properties) > 0
	}
}

func wrap(keyword string, others ...any) edit {
	return func(_ *generator, s object) bool {
		inner := maps.Clone(s)
		clear(s)
		s[keyword] = append([]any{inner}, others...)
		return true
	}
}

func shorten(_ *generator, list []any) []any { return list[:len(list)-1] }

func reverse(_ *generator, list []any) []any {
	slices.Reverse(list)
	return list
}

// harmlessEdits respell a schema or let it allow more.
var harmlessEdits = []edit{
	drop("minLength"), drop("maxLength"), drop("pattern"), drop("enum"), drop("minimum"), drop("maximum"), drop("multipleOf"),
	drop("not"), drop("dependentRequired"), drop("dependentSchemas"), drop("if", "then"), drop("maxProperties"), drop("unevaluatedProperties"),
	set("integer", "type", "number"), set("string", "type", []any{"string", "null"}), set("object", "description", "new words"),
	onList("enum", func(_ *generator, list []any) []any { return append(list, "abc") }),
	onList("enum", reverse), onList("anyOf", reverse), onList("oneOf", reverse), onList("required", shorten),
	onList("anyOf", func(g *generator, list []any) []any { return append(list, g.scalar()) }),
	onList("oneOf", func(g *generator, list []any) []any { return append(list, g.tagged(1)) }),
	onRecord(func(g *generator, _, properties object, _ string) { properties[g.name()] = g.scalar() }),
	wrap("allOf"), wrap("anyOf", object{"type": "null"}),
}

// riskyEdits often refuse a value that was valid.
var riskyEdits = []edit{
	set("string", "minLength", 1, 2), set("string", "maxLength", 2, 5), set("string", "pattern", "^[a-z]+$", "^a", "^[a-b]+$"),
	set("string", "enum", []any{"a", "b"}), set("string", "type", "integer"), set("string", "not", object{"const": "a"}),
	set("number", "type", "integer"), set("number", "exclusiveMinimum", 1), set("integer", "maximum", 2, 4), set("integer", "multipleOf", 2, 3),
	set("boolean", "const", true), set("array", "minItems", 1), set("array", "maxItems", 1), set("array", "uniqueItems", true),
	set("array", "contains", object{"type": "string"}), set("object", "additionalProperties", false, object{"type": "string"}),
	set("object", "unevaluatedProperties", false), set("object", "propertyNames", object{"pattern": "^p"}), set("object", "minProperties", 1),
	drop("patternProperties"), drop("additionalProperties"), drop("items"),
	onList("enum", shorten), onList("anyOf", shorten), onList("oneOf", shorten), onList("prefixItems", shorten), onList("prefixItems", reverse),
	onRecord(func(_ *generator, s, _ object, name string) {
		if required := s["required"].([]any); !slices.Contains(required, any(name)) {
			s["required"] = append(required, name)
		}
	}),
	onRecord(func(_ *generator, _, properties object, name string) { delete(properties, name) }),
	onRecord(func(g *generator, _, properties object, name string) { properties[name] = g.schema(1) }),
	onRecord(func(g *generator, s, _ object, _ string) { maps.Copy(s, g.condition(s)) }),
	onRecord(func(g *generator, s, _ object, _ string) { maps.Copy(s, g.condition(s)) }),
	onRecord(func(g *generator, s, properties object, _ string) {
		if s["patternProperties"] != nil {
			properties["x1"] = g.scalar()
		}
	}),
}

// apply makes one of the edits somewhere in a schema.
func (g *generator) apply(edits []edit, s object) {
	for all := places(s); !pick(g, edits...)(g, pick(g, all...)); {
		continue
	}
}

// value returns one that is likely to fit a schema. Like a real caller, it sends only properties that the schema
// declares or matches, and one that nothing will ever declare.
func (g *generator) value(root object, schema any, depth int) any {
	s, _ := schema.(object)
	for _, keyword := range []string{"enum", "anyOf", "oneOf"} {
		if list, ok := s[keyword].([]any); ok && keyword == "enum" {
			return pick(g, list...)
		} else if ok && s["type"] == nil {
			return g.value(root, pick(g, list...), depth)
		}
	}
	switch {
	case s["const"] != nil:
		return s["const"]
	case s["$ref"] != nil && depth < 6:
		return g.value(root, root, depth+1)
	}
	switch s["type"] {
	case "string":
		return pick(g, words...)
	case "integer":
		return g.IntN(8) - 2
	case "number":
		return float64(g.IntN(12)-2) / 2
	case "boolean":
		return g.IntN(2) == 0
	case "array":
		items := []any{}
		for i := range g.IntN(3) {
			item := s["items"]
			if tuple, ok := s["prefixItems"].([]any); ok {
				item = tuple[i]
			}
			items = append(items, g.value(root, item, depth+1))
		}
		return items
	case "object":
		return g.members(root, s, depth)
	}
	return nil
}

func (g *generator) members(root, s object, depth int) object {
	members := object{}
	properties, _ := s["properties"].(object)
	required, _ := s["required"].([]any)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if slices.Contains(required, any(name)) || g.IntN(2+depth/2) == 0 {
			members[name] = g.value(root, properties[name], depth+1)
		}
	}
	if matched, ok := s["patternProperties"].(object); ok && g.IntN(2) == 0 {
		members["x1"] = g.value(root, matched["^x"], depth+1)
	}
	if g.IntN(6) == 0 || properties == nil && g.IntN(2) == 0 {
		members[strings.Repeat("z", 1+g.IntN(2))] = g.value(root, s["additionalProperties"], depth+1)
	}
	return members
}
