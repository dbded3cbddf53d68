package typescript

import (
	"slices"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
)

// scope is what the schemas around one have already said of the same value.
type scope struct {
	indent string
	types  []string
	closed bool // its properties are all declared, so that an index signature would wrongly open it
}

func (sc scope) nested() scope { return scope{indent: sc.indent} }

func (g *generator) typeOf(s *jsonv.Node, sc scope) expression {
	switch {
	case s.IsFalse():
		return atom("never")
	case s.Is(jsonv.Unknown):
		return expression{text: "unknown", notes: []string{"Not statically known."}}
	case !s.Is(jsonv.Object):
		return atom("unknown")
	}
	for _, keyword := range [...]string{"$dynamicRef", "$recursiveRef", "unevaluatedItems", "unevaluatedProperties"} {
		if v := s.Get(keyword); v != nil && !v.IsTrue() {
			return g.refuse(v, keyword)
		}
	}
	if types := schema.Types(s); types != nil {
		sc.types = types
	}
	var parts []expression
	if !composed(s) || shaped(s) {
		parts = append(parts, g.own(s, sc))
	}
	sc.closed = sc.closed || s.Get("additionalProperties").IsFalse()
	if ref := s.Get("$ref"); ref != nil {
		parts = append(parts, g.reference(s, ref))
		if types := g.typesBeside(s, sc); types != nil {
			parts = append(parts, g.own(s, scope{types: types}))
		}
	}
	for _, branch := range s.Get("allOf").Elems() {
		parts = append(parts, g.typeOf(branch, sc))
	}
	for _, keyword := range [...]string{"anyOf", "oneOf"} {
		if branches := s.Get(keyword); branches.Is(jsonv.Array) && !branches.Open {
			var alternatives []expression
			for _, branch := range branches.Items {
				alternatives = append(alternatives, g.typeOf(branch, sc))
			}
			parts = append(parts, union(alternatives))
		}
	}
	if parts == nil {
		parts = append(parts, g.own(s, sc))
	}
	e := intersection(parts)
	e.notes = append(notes(s), e.notes...)
	return e
}

// typesBeside returns the types that must be stated next to a reference. Unlike a branch, a named type cannot take them on.
func (g *generator) typesBeside(s *jsonv.Node, sc scope) []string {
	if own := schema.Types(g.doc.Links.Target(s)); shaped(s) || own != nil && subset(own, sc.types) {
		return nil
	}
	return sc.types
}

func subset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(s string) bool { return !slices.Contains(all, s) })
}

var (
	objectKeywords = []string{"properties", "required", "additionalProperties", "patternProperties"}
	arrayKeywords  = []string{"items", "prefixItems"}
	shapeKeywords  = slices.Concat(objectKeywords, arrayKeywords, []string{"enum", "const"})
)

func has(s *jsonv.Node, keywords ...string) bool {
	return slices.ContainsFunc(keywords, func(k string) bool { return s.Get(k) != nil })
}

func composed(s *jsonv.Node) bool { return has(s, "$ref", "allOf", "anyOf", "oneOf") }

func shaped(s *jsonv.Node) bool { return has(s, shapeKeywords...) }

func (g *generator) reference(s, ref *jsonv.Node) expression {
	target := g.doc.Links.Target(s)
	switch {
	case target == nil:
		return expression{text: "unknown", notes: []string{"What it refers to is not statically known."}}
	case g.circular(target):
		return g.refuse(ref, "a type that is its own alternative, with no object or array in between")
	}
	return atom(g.name(target, g.owner+strings.TrimPrefix(pascal(ref.Text[strings.LastIndex(ref.Text, "/")+1:]), "_")))
}

// circular reports, once for each ring, whether a schema reaches itself without passing into a property or an item.
func (g *generator) circular(s *jsonv.Node) bool {
	if done, seen := g.guarded[s]; seen || s == nil {
		return seen && !done
	}
	g.guarded[s] = false
	defer func() { g.guarded[s] = true }()
	return g.circular(g.doc.Links.Target(s)) ||
		slices.ContainsFunc(slices.Concat(s.Get("allOf").Elems(), s.Get("anyOf").Elems(), s.Get("oneOf").Elems()), g.circular)
}

// own returns the type that a schema gives by its own keywords, apart from references and branches.
func (g *generator) own(s *jsonv.Node, sc scope) expression {
	var alternatives []expression
	values := s.Get("enum")
	if c := s.Get("const"); c != nil {
		values = jsonv.NewArray(c)
	}
	if values.Known() {
		for _, v := range values.Items {
			if sc.types == nil || slices.ContainsFunc(sc.types, func(t string) bool { return schema.HasType(v, t) }) {
				alternatives = append(alternatives, atom(literal(v)))
			}
		}
		return union(alternatives)
	}
	types := sc.types
	if types == nil && has(s, objectKeywords...) { // its author means an object, though the schema lets anything else pass
		types = append(types, "object")
	}
	if sc.types == nil && has(s, arrayKeywords...) {
		types = append(types, "array")
	}
	if types == nil {
		return atom("unknown")
	}
	for _, t := range types {
		switch t {
		case "object":
			alternatives = append(alternatives, g.object(s, sc))
		case "array":
			alternatives = append(alternatives, g.array(s, sc))
		case "integer":
			alternatives = append(alternatives, atom("number"))
		default:
			alternatives = append(alternatives, atom(t))
		}
	}
	return union(alternatives)
}

func (g *generator) array(s *jsonv.Node, sc scope) expression {
	first, rest := schema.Tuple(s)
	more := g.typeOf(rest, sc.nested()).within("[]") + "[]"
	if strings.HasPrefix(more, "/**") { // keep the items' comment off the array
		more = "(" + strings.TrimSuffix(more, "[]") + ")[]"
	}
	if len(first) == 0 {
		return atom(more)
	}
	count := func(keyword string, otherwise int) int {
		if r := s.Get(keyword).Rat(); r != nil && r.Num().IsInt64() {
			return int(r.Num().Int64())
		}
		return otherwise
	}
	least, most := count("minItems", 0), count("maxItems", len(first)+1)
	var items []string
	for i, item := range first[:min(len(first), most)] {
		if items = append(items, g.typeOf(item, sc.nested()).within("?")); i >= least {
			items[i] += "?"
		}
	}
	if !rest.IsFalse() && most > len(first) {
		items = append(items, "..."+more)
	}
	return atom("[" + strings.Join(items, ", ") + "]")
}

func (g *generator) object(s *jsonv.Node, sc scope) expression {
	inner := scope{indent: sc.indent + "  "}
	properties, rest := s.Get("properties"), s.Get("additionalProperties")
	if patterns := s.Get("patternProperties"); len(patterns.Fields()) > 0 {
		if len(patterns.Members) > 1 || !rest.IsFalse() {
			return g.refuse(patterns, "a type that depends on the pattern of a key")
		}
		rest = patterns.Members[0].Value // the pattern only limits the keys, and goes in the comment
	}
	if properties != nil && (properties.Open || properties.Is(jsonv.Unknown)) {
		rest = jsonv.NewBool(true)
	} else if rest == nil && sc.closed {
		rest = jsonv.NewBool(false)
	}
	restType := g.typeOf(rest, inner)
	typedRest := restType.text != "unknown" && restType.text != "never"

	required := map[string]bool{}
	members := slices.Clip(properties.Sorted())
	for _, name := range s.Get("required").Strings() {
		if required[name] = true; properties.Get(name) == nil {
			members = append(members, jsonv.Member{Key: name})
		}
	}
	lines := make([]string, 0, len(members))
	for _, m := range members {
		e, optional := atom("{} | null"), "?" // any value but undefined
		if m.Value != nil {
			e = g.typeOf(m.Value, inner)
		} else if typedRest {
			e = restType
		}
		if required[m.Key] && (!m.Maybe || m.Value.Open) {
			optional = ""
		}
		if typedRest && e.text != "never" && !subset(e.alternatives(), restType.alternatives()) {
			return g.refuse(rest, "other properties of one type beside property "+strconv.Quote(m.Key)+" of another")
		}
		lines = append(lines, comment(e.notes, inner.indent)+inner.indent+propertyName(m.Key)+optional+": "+e.text+";\n")
	}

	index := "[key: string]: " + restType.within("|")
	switch named := "{\n" + strings.Join(lines, ""); {
	case len(members) == 0 && rest.IsFalse() && !s.Get("additionalProperties").IsFalse():
		return atom("object") // a branch that adds nothing to a closed object
	case len(members) == 0:
		return atom("{ " + index + " }")
	case restType.text == "never":
		return atom(named + sc.indent + "}")
	case typedRest: // in one object type, an optional property would not fit the index signature
		return intersection([]expression{atom(named + sc.indent + "}"), atom("{ " + index + " }")})
	default:
		return atom(named + inner.indent + index + ";\n" + sc.indent + "}")
	}
}

// notes returns a schema's description, and what it says that a type cannot.
func notes(s *jsonv.Node) []string {
	lines := prose(s.Get("description").Str())
	if types := schema.Types(s); slices.Contains(types, "integer") && !slices.Contains(types, "number") {
		lines = append(lines, "@integer")
	}
	partial := s.Open
	for _, m := range s.Sorted() {
		partial = partial || schema.Asserts(m.Key) && (m.Value.Open || m.Value.Is(jsonv.Unknown))
		switch m.Key {
		case "type", "enum", "const", "properties", "required", "items", "prefixItems", "additionalItems", "$ref", "allOf", "anyOf":
		case "oneOf":
			lines = append(lines, "@oneOf exactly one alternative must match")
		case "deprecated":
			if m.Value.IsTrue() {
				lines = append(lines, "@deprecated")
			}
		default:
			noted := schema.Asserts(m.Key) || m.Key == "default" || m.Key == "format"
			if noted && m.Value.Known() && (m.Key != "additionalProperties" || m.Value.Is(jsonv.Bool)) {
				lines = append(lines, "@"+m.Key+" "+inert.Replace(jsonText(m.Value)))
			}
		}
	}
	if partial {
		lines = append(lines, "Parts of it are not statically known.")
	}
	return lines
}
