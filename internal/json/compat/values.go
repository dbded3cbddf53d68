package compat

import (
	"cmp"
	"slices"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// keyOf returns a text that is the same for values that are equal as JSON.
func keyOf(v *jsonv.Node) string {
	switch v.Kind {
	case jsonv.String:
		return `"` + v.Text
	case jsonv.Number, jsonv.Array, jsonv.Object:
		return string(exactNumbers(v).Compact())
	}
	return v.Text
}

// exactNumbers returns a copy of v in which equal numbers are spelled alike, as fractions.
func exactNumbers(v *jsonv.Node) *jsonv.Node {
	if r := v.Rat(); r != nil {
		return jsonv.NewNumber(r.RatString())
	}
	c := &jsonv.Node{Kind: v.Kind, Text: v.Text}
	for _, item := range v.Items {
		c.Items = append(c.Items, exactNumbers(item))
	}
	for _, m := range v.Members {
		c.Members = append(c.Members, jsonv.Member{Key: m.Key, Value: exactNumbers(m.Value)})
	}
	return c
}

func setOf(values Values) map[string]bool {
	set := make(map[string]bool, len(values))
	for _, v := range values {
		set[keyOf(v)] = true
	}
	return set
}

// ownValues returns what the const and the enum of a schema allow, if it has either.
func ownValues(s *jsonv.Node) (values Values, listed bool) {
	constant, enum := s.Get("const"), s.Get("enum")
	switch {
	case constant.Known() && enum.Known() && !setOf(enum.Items)[keyOf(constant)]:
		return nil, true
	case constant.Known():
		return Values{constant}, true
	}
	return enum.Elems(), enum.Known()
}

// listing holds the values of something that has only a few. Other keywords may refuse some of them.
type listing struct {
	finite bool
	values Values
	set    map[string]bool
	allows func(*jsonv.Node) answer // asks those other keywords; nil until needed
}

// listingOf returns the values that all the schemas list, and that keep accepts.
func listingOf(schemas all, keep func(*jsonv.Node) bool) *listing {
	l := &listing{}
	for _, s := range schemas {
		if own, listed := ownValues(s); listed {
			l.values = slices.DeleteFunc(slices.Clone(own), func(v *jsonv.Node) bool { return !keep(v) || l.finite && !l.set[keyOf(v)] })
			l.finite, l.set = true, setOf(l.values)
		}
	}
	return l
}

// listed returns the values that some schemas are limited to. With unions, it also looks into the branches of one.
func (d *document) listed(schemas all, unions bool) *listing {
	schemas = d.inPlace(schemas)
	for _, s := range slices.Clone(schemas) {
		if s.Get("type").Str() == "null" {
			schemas = append(schemas, nulls)
		}
		branches := cmp.Or(s.Get("anyOf"), s.Get("oneOf")).Elems()
		enum, finite := jsonv.NewArray(), unions && len(branches) > 0
		for i := 0; finite && i < len(branches); i++ {
			l := d.listed(branches[i:i+1], false)
			enum.Items, finite = append(enum.Items, l.values...), l.finite
		}
		if finite {
			schemas = append(schemas, jsonv.NewObject(jsonv.Member{Key: "enum", Value: enum}))
		}
	}
	return listingOf(schemas, func(*jsonv.Node) bool { return true })
}

// apart reports whether both are finite and share no value.
func (l *listing) apart(other *listing) bool {
	if !l.finite || !other.finite {
		return false
	}
	for key := range l.set {
		if other.set[key] {
			return false
		}
	}
	return true
}

var (
	nulls    = jsonv.NewObject(jsonv.Member{Key: "const", Value: &jsonv.Node{Kind: jsonv.Null}})
	booleans = jsonv.NewObject(jsonv.Member{Key: "enum", Value: jsonv.NewArray(jsonv.NewBool(false), jsonv.NewBool(true))})
)

func (sh *shape) values() *listing {
	if sh.listed == nil {
		schemas := slices.Clip(sh.parts)
		switch sh.kind {
		case jsonv.Null:
			schemas = append(schemas, nulls)
		case jsonv.Bool:
			schemas = append(schemas, booleans)
		}
		sh.listed = listingOf(schemas, func(v *jsonv.Node) bool { return v.Kind == sh.kind })
	}
	return sh.listed
}

// allows says whether a scalar has the shape. The validator would search an enum anew for each
// value, so it is asked only about the other keywords.
func (sh *shape) allows(v *jsonv.Node) answer {
	l := sh.values()
	if l.finite && !l.set[keyOf(v)] {
		return no
	}
	if l.allows == nil {
		var rest all
		for _, part := range sh.parts {
			part = part.Without("$ref", "allOf", "anyOf", "oneOf", "enum", "const")
			if slices.ContainsFunc(part.Members, func(m jsonv.Member) bool { return compared(m.Key) && (m.Key != "type" || sh.integer()) }) {
				rest = append(rest, part)
			}
		}
		if l.allows = sh.of.validator(rest, false); rest == nil {
			l.allows = func(*jsonv.Node) answer { return yes }
		}
	}
	return l.allows(v)
}

// has says whether a value is valid.
func (e *expansion) has(v *jsonv.Node) answer {
	if e.flat || len(e.overlaps) > 0 || v.Kind >= jsonv.Array { // then the shapes allow more than the schema does
		return e.allows(v)
	}
	found := no
	for _, sh := range e.shapes {
		if sh.kind == v.Kind && found != yes {
			found = max(found, sh.allows(v))
		}
	}
	return found
}

// values tries each value that either side lists against both.
func (n *node) values(old, cur *expansion, oldValues, newValues Values) {
	missing := func(values Values, in, notIn *expansion) (found Values, sure answer) {
		for _, v := range values {
			if absent := yes - notIn.has(v); absent != no && in.has(v) != no {
				found, sure = append(found, v), max(sure, min(absent, in.has(v)))
			}
		}
		return found, sure
	}
	if lost, sure := missing(oldValues, old, cur); lost != nil {
		n.note("", effect{loses: sure}, "no longer allows %s", lost)
	}
	if gained, sure := missing(newValues, cur, old); gained != nil {
		n.note("", effect{gains: sure}, "now allows %s", gained)
	}
}
