package diff

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// shapes compares two alternatives of one kind, keyword by keyword.
func (c *comparison) shapes(here, p place, old, cur shape) {
	switch old.kind {
	case jsonv.Number:
		c.number(here, old, cur)
	case jsonv.String:
		c.limits(here, old, cur, "minLength", "maxLength")
		c.conditions(here, old, cur, yes, "pattern")
	case jsonv.Array:
		c.array(here, p, old, cur)
	case jsonv.Object:
		c.object(here, p, old, cur)
	}
	if old.kind == jsonv.Number || old.kind == jsonv.String {
		c.conditions(here, old, cur, maybe, "format")
	}
	c.conditions(here, old, cur, maybe, "not")
	c.entangled(here, old, cur, "if", "then", "else", "$dynamicRef", "$recursiveRef")
}

// toward returns the effect of a constraint that got tighter (order > 0) or looser.
func toward(order int) effect {
	if order > 0 {
		return narrows
	}
	return widens
}

func (c *comparison) limits(p place, old, cur shape, keywords ...string) {
	whole := old.integer() && cur.integer()
	for _, keyword := range keywords {
		a, b := old.limit(keyword, whole), cur.limit(keyword, whole)
		if order := b.compare(a); order != 0 {
			c.report(p, toward(order), "%s changed from %s to %s", keyword, a.text, b.text)
		}
	}
}

// conditions compares keywords that can only refuse values, but whose meanings cannot be ordered.
// sure says whether adding one is taken to refuse something.
func (c *comparison) conditions(p place, old, cur shape, sure answer, keywords ...string) {
	for _, keyword := range keywords {
		switch gone, added := unmatched(old.each(keyword), cur.each(keyword), c.same); {
		case len(gone) > 0 && len(added) > 0:
			c.report(p, unclear, "%s", modified(keyword, gone[0], added[0]))
		case len(gone) > 0:
			c.report(p, effect{gains: sure}, "%s %s removed", keyword, gone[0])
		case len(added) > 0:
			c.report(p, effect{loses: sure}, "%s %s added", keyword, added[0])
		}
	}
}

func modified(keyword string, old, cur *jsonv.Node) string {
	if show(old) == show(cur) {
		return keyword + " changed"
	}
	return changed(keyword, old, cur)
}

// entangled compares keywords whose meaning depends on their neighbours.
func (c *comparison) entangled(p place, old, cur shape, keywords ...string) {
	for _, keyword := range keywords {
		if a, b := old.each(keyword), cur.each(keyword); !slices.EqualFunc(a, b, c.same) {
			c.report(p, unclear, "%s", modified(keyword, append(a, nil)[0], append(b, nil)[0]))
		}
	}
}

func (c *comparison) number(p place, old, cur shape) {
	if was, is := old.integer(), cur.integer(); was && !is {
		c.report(p, widens, "type changed from integer to number")
	} else if is && !was {
		c.report(p, narrows, "type changed from number to integer")
	}
	c.limits(p, old, cur, "minimum", "maximum")
	a, b := old.each("multipleOf"), cur.each("multipleOf")
	if e := (effect{loses: misses(a, old.integer(), b), gains: misses(b, cur.integer(), a)}); e != harmless {
		c.report(p, e, "%s", changed("multipleOf", append(a, nil)[0], append(b, nil)[0]))
	}
}

// misses says whether some number that is a multiple of all the steps is not one of all the others.
func misses(steps all, integer bool, others all) answer {
	if integer {
		steps = append(slices.Clip(steps), jsonv.NewNumber("1"))
	}
	for _, other := range others {
		if !slices.ContainsFunc(steps, func(step *jsonv.Node) bool {
			x, y := step.Rat(), other.Rat()
			return x != nil && y != nil && y.Sign() != 0 && new(big.Rat).Quo(x, y).IsInt() || jsonv.Equal(step, other)
		}) {
			return yes
		}
	}
	return no
}

func (c *comparison) array(here, p place, old, cur shape) {
	c.limits(here, old, cur, "minItems", "maxItems")
	unique := func(sh shape) bool { return slices.ContainsFunc(sh.each("uniqueItems"), (*jsonv.Node).IsTrue) }
	if was, is := unique(old), unique(cur); is && !was {
		c.report(here, narrows, "items must now be unique")
	} else if was && !is {
		c.report(here, widens, "items need no longer be unique")
	}
	c.entangled(here, old, cur, "contains", "minContains", "maxContains", "unevaluatedItems")
	a, oldLeading := old.item(math.MaxInt)
	b, newLeading := cur.item(math.MaxInt)
	c.compare(p.below(p.where+"[]"), a, b)
	for i := range max(oldLeading, newLeading) {
		a, _ = old.item(i)
		b, _ = cur.item(i)
		c.compare(p.below(fmt.Sprintf("%s[%d]", p.where, i)), a, b)
	}
}

// object treats a declared property as a promise, beyond what validation says: dropping one breaks
// those who send or read it, and an optional new one breaks nobody.
func (c *comparison) object(here, p place, old, cur shape) {
	c.limits(here, old, cur, "minProperties", "maxProperties")
	c.conditions(here, old, cur, maybe, "propertyNames", "dependentRequired", "dependentSchemas", "dependencies")
	c.entangled(here, old, cur, "patternProperties", "unevaluatedProperties")

	oldRest, newRest := old.each("additionalProperties"), cur.each("additionalProperties")
	closed := func(rest all) bool { return slices.ContainsFunc(rest, (*jsonv.Node).IsFalse) }
	if was, is := closed(oldRest), closed(newRest); is && !was {
		c.report(here, narrows, "no longer allows other properties")
	} else if was && !is {
		c.report(here, widens, "now allows other properties")
	} else if !was {
		c.compare(p.below(p.where+".*"), oldRest, newRest)
	}

	a, b, needed, needs := old.properties(), cur.properties(), old.required(), cur.required()
	for _, name := range keys(a, b) {
		at, below := here.below(member(p.where, name)), p.below(member(p.where, name))
		switch {
		case b[name] == nil:
			c.report(at, alters, "removed")
		case a[name] == nil && needs[name] && !needed[name]:
			c.report(at, narrows, "added, and required")
		case a[name] == nil:
			c.report(at, harmless, "added")
		default:
			if was, is := old.conditional(name), cur.conditional(name); is && !was {
				c.report(at, unclear, "now exists only under some conditions")
			}
			below.needed = needed[name] || needs[name] && c.direction == output
			c.compare(below, a[name], b[name])
		}
		if a[name] == nil && !closed(oldRest) && slices.ContainsFunc(oldRest, func(s *jsonv.Node) bool { return len(s.Members) > 0 }) {
			c.compare(below, oldRest, b[name]) // it was a key of a map
		}
	}
	for _, name := range keys(needed, needs) {
		if at := here.below(member(p.where, name)); needs[name] && !needed[name] && (a[name] != nil || b[name] == nil) {
			c.report(at, narrows, "is now required")
		} else if needed[name] && !needs[name] && (b[name] != nil || a[name] == nil) {
			c.report(at, widens, "is no longer required")
		}
	}
}

// conditional reports whether the source declares a property on some paths only.
func (sh shape) conditional(name string) bool {
	return slices.ContainsFunc(sh.each("properties"), func(properties *jsonv.Node) bool {
		m := properties.Member(name)
		return m != nil && m.Maybe && !m.Value.Open
	})
}
