package compat

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
)

// shape is one alternative of a schema once its references, allOf, anyOf, oneOf and list of types are
// multiplied out, which is what makes the spellings of one schema alike.
type shape struct {
	of    *expansion
	kind  jsonv.Kind
	parts all    // only their other keywords count
	via   string // the $ref that it came through, which helps to pair it

	listed *listing    // see values
	object *objectInfo // see info
}

func (sh *shape) with(part *jsonv.Node) *shape {
	if slices.Contains(sh.parts, part) {
		return sh
	}
	return &shape{of: sh.of, kind: sh.kind, parts: append(slices.Clip(sh.parts), part), via: cmp.Or(sh.via, part.Get("$ref").Str())}
}

// each returns a keyword's value in every part that has it.
func (sh *shape) each(keyword string) all {
	var values all
	for _, part := range sh.parts {
		if v := part.Get(keyword); v != nil {
			values = append(values, v)
		}
	}
	return values
}

func (sh *shape) integer() bool {
	return slices.ContainsFunc(sh.parts, func(part *jsonv.Node) bool {
		types := schema.Types(part)
		return slices.Contains(types, "integer") && !slices.Contains(types, "number")
	})
}

// unevaluated returns the values of unevaluatedProperties or unevaluatedItems that apply to a member or an
// item. evaluates says whether a part's other keywords take care of it.
func (sh *shape) unevaluated(keyword string, evaluates func(part *jsonv.Node) bool) all {
	var schemas all
	for _, holder := range sh.parts {
		rest := holder.Get(keyword)
		if rest != nil && !slices.ContainsFunc(sh.of.inPlace(all{holder}, unionKeywords...), func(s *jsonv.Node) bool {
			return slices.Contains(sh.parts, s) && (evaluates(s) || s != holder && s.Get(keyword) != nil)
		}) {
			schemas = append(schemas, rest)
		}
	}
	return schemas
}

// item returns the schemas of an array's item at an index, and how many leading items have their own.
func (sh *shape) item(index int) (schemas all, leading int) {
	for _, part := range sh.parts {
		first, rest := schema.Tuple(part)
		if leading = max(leading, len(first)); index < len(first) {
			schemas = append(schemas, first[index])
		} else if rest != nil {
			schemas = append(schemas, rest)
		}
	}
	return append(schemas, sh.unevaluated("unevaluatedItems", func(part *jsonv.Node) bool {
		first, rest := schema.Tuple(part)
		return index < len(first) || rest != nil
	})...), leading
}

// overlapping returns those of the others that a value of the shape might have too.
func (sh *shape) overlapping(others []*shape) []*shape {
	var found []*shape
	for _, other := range others {
		if other != sh && !disjoint(sh, other) {
			found = append(found, other)
		}
	}
	return found
}

// disjoint proves that no value has both shapes: by their kinds, their values, or a property that either requires.
func disjoint(a, b *shape) bool {
	switch {
	case a.kind != b.kind || a.values().apart(b.values()):
		return true
	case a.kind != jsonv.Object:
		return false
	}
	return taggedApart(a, b) || slices.ContainsFunc(a.info().required, b.forbids) || slices.ContainsFunc(b.info().required, a.forbids)
}

// taggedApart reports whether two objects allow different values for a property that either requires.
func taggedApart(a, b *shape) bool {
	differs := func(name string) bool { return a.tag(name).apart(b.tag(name)) }
	return a.kind == jsonv.Object && (slices.ContainsFunc(a.info().required, differs) || slices.ContainsFunc(b.info().required, differs))
}

// limit is the tightest bound on one side. An upper one is negated, so that greater is always tighter.
type limit struct {
	value     *big.Rat // nil if there is none
	exclusive bool
	text      string
}

func (a limit) compare(b limit) int {
	switch {
	case a.value == nil && b.value == nil:
		return 0
	case a.value == nil:
		return -1
	case b.value == nil:
		return 1
	case a.value.Cmp(b.value) != 0 || a.exclusive == b.exclusive:
		return a.value.Cmp(b.value)
	case a.exclusive:
		return 1
	}
	return -1
}

// limit reads a keyword such as minLength or maximum, together with its exclusive form.
func (sh *shape) limit(keyword string, whole bool) limit {
	tightest := limit{text: "none"}
	lower := keyword[:3] == "min"
	if lower && sh.kind != jsonv.Number {
		tightest.value = new(big.Rat)
	}
	for _, part := range sh.parts {
		exclusive := part.Get("exclusiveM" + keyword[1:])
		for _, n := range [...]*jsonv.Node{part.Get(keyword), exclusive} {
			l := limit{value: n.Rat(), exclusive: n == exclusive || exclusive.IsTrue()} // true is draft 4's spelling
			if l.value == nil {
				continue
			}
			if l.text = n.String(); l.exclusive {
				l.text += " (exclusive)"
			}
			if !lower {
				l.value.Neg(l.value)
			}
			if whole && (l.exclusive || !l.value.IsInt()) {
				floor := new(big.Int).Div(l.value.Num(), l.value.Denom())
				l.value, l.exclusive = new(big.Rat).SetInt(floor.Add(floor, big.NewInt(1))), false
			}
			if l.compare(tightest) > 0 {
				tightest = l
			}
		}
	}
	return tightest
}
