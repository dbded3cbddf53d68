package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
)

func ofKind(shapes []shape, kind jsonv.Kind) []shape {
	return slices.DeleteFunc(slices.Clone(shapes), func(sh shape) bool { return sh.kind != kind })
}

// typeNames describes the kinds of value that the shapes allow.
func typeNames(shapes []shape) string {
	var names []string
	for _, kind := range slices.Backward(kinds) {
		if own := ofKind(shapes, kind); kind == jsonv.Number && len(own) == 1 && own[0].integer() {
			names = append(names, "integer")
		} else if len(own) > 0 {
			names = append(names, kind.String())
		}
	}
	switch len(names) {
	case 0:
		return "nothing"
	case len(kinds):
		return "anything"
	}
	return strings.Join(names, " or ")
}

// kinds compares two unions kind by kind. Changes at this level go to here, and deeper ones below p.
func (c *comparison) kinds(here, p place, old, cur []shape) {
	var e effect
	for _, kind := range kinds {
		switch a, b := ofKind(old, kind), ofKind(cur, kind); {
		case len(a) > 0 && len(b) > 0:
			c.union(here, p, a, b)
		case len(a) > 0:
			e.loses = yes
		case len(b) > 0:
			e.gains = yes
		}
	}
	if e != harmless {
		c.report(here, e, "type changed from %s to %s", typeNames(old), typeNames(cur))
	}
}

// split parts shapes into the values of those that list them, and the others.
func split(shapes []shape) (values all, endless []shape) {
	for _, sh := range shapes {
		if own, finite := sh.candidates(); finite {
			values = append(values, own...)
		} else {
			endless = append(endless, sh)
		}
	}
	return values, endless
}

// union compares the alternatives of one kind.
func (c *comparison) union(here, p place, old, cur []shape) {
	oldValues, a := split(old)
	newValues, b := split(cur)
	c.values(here, old, cur, oldValues, newValues)
	if len(old) > 1 || len(cur) > 1 {
		a, b = unmatched(a, b, c.sameShape)
		a, b = unmatched(a, b, func(x, y shape) bool { return c.equivalent(p, x, y) })
	}
	pair := func(x, y shape) bool {
		here, p := here, p
		// What one alternative loses, another may still allow.
		if overlaps(x, c.old.Links, others(cur, y), c.cur.Links) {
			here.most.loses, p.most.loses = maybe, maybe
		}
		if overlaps(y, c.cur.Links, others(old, x), c.old.Links) {
			here.most.gains, p.most.gains = maybe, maybe
		}
		c.shapes(here, p, x, y)
		return true
	}
	if len(a) > 1 || len(b) > 1 {
		a, b = unmatched(a, b, func(x, y shape) bool {
			return x.via != "" && x.via == y.via && !disjoint(x, c.old.Links, y, c.cur.Links) && pair(x, y)
		})
		a, b = unmatched(a, b, func(x, y shape) bool {
			return !disjoint(x, c.old.Links, y, c.cur.Links) && !overlaps(x, c.old.Links, others(cur, y), c.cur.Links) &&
				!overlaps(y, c.cur.Links, others(old, x), c.old.Links) && pair(x, y)
		})
	}
	if len(a) == 1 && len(b) == 1 && pair(a[0], b[0]) {
		return
	}
	for _, x := range a {
		c.report(here, effect{loses: uncovered(x, c.old.Links, cur, c.cur.Links)}, "no longer allows %s", describe(x, c.old.Links, newValues))
	}
	for _, y := range b {
		c.report(here, effect{gains: uncovered(y, c.cur.Links, old, c.old.Links)}, "now allows %s", describe(y, c.cur.Links, oldValues))
	}
}

func others(shapes []shape, but shape) []shape {
	return slices.DeleteFunc(slices.Clone(shapes), func(sh shape) bool { return slices.Equal(sh.parts, but.parts) })
}

// sameShape reports whether two shapes are written alike, but for the unions that they came out of.
func (c *comparison) sameShape(a, b shape) bool {
	return slices.EqualFunc(a.parts, b.parts, func(x, y *jsonv.Node) bool {
		return c.same(x.Without("$ref", "allOf", "anyOf", "oneOf", "discriminator"), y.Without("$ref", "allOf", "anyOf", "oneOf", "discriminator"))
	})
}

// equivalent tries two shapes against each other. If they differ in more than words, it leaves no trace.
func (c *comparison) equivalent(p place, a, b shape) bool {
	if disjoint(a, c.old.Links, b, c.cur.Links) {
		return false
	}
	changes, trail, effects := len(c.changes), len(c.trail), c.effects
	if c.shapes(p, p, a, b); c.effects == effects {
		return true
	}
	for _, id := range c.trail[trail:] {
		delete(c.visited, id)
	}
	c.changes, c.trail, c.effects = c.changes[:changes], c.trail[:trail], effects
	return false
}

// uncovered says whether a shape with no list of values has one that none of the others has.
func uncovered(sh shape, links *schema.Links, others []shape, otherLinks *schema.Links) answer {
	_, endless := split(others)
	small := sh.kind == jsonv.Number && sh.limit("minimum", false).value != nil && sh.limit("maximum", false).value != nil || sh.each("pattern") != nil
	if overlaps(sh, links, endless, otherLinks) || small && len(endless) < len(others) {
		return maybe
	}
	return yes
}

func describe(sh shape, links *schema.Links, but all) string {
	if len(but) > 0 {
		return fmt.Sprintf("%ss other than %s", sh.kind, list(but))
	}
	for _, names := range sh.each("required") {
		for _, name := range names.Strings() {
			if tag := sh.tag(links, name); tag != nil {
				return fmt.Sprintf("the %s whose %q is %s", sh.kind, name, list(tag))
			}
		}
	}
	if sh.via != "" {
		return "the alternative " + sh.via
	}
	return "one of its " + sh.kind.String() + " alternatives"
}

// values tries each value that either side lists against both.
func (c *comparison) values(p place, old, cur []shape, oldValues, newValues all) {
	if len(oldValues)+len(newValues) == 0 || slices.EqualFunc(old, cur, func(a, b shape) bool { return plain(a) && plain(b) }) && slices.EqualFunc(oldValues, newValues, jsonv.Equal) {
		return
	}
	was, is := acceptor(c.old.Links, old), acceptor(c.cur.Links, cur)
	missing := func(values all, in, notIn func(*jsonv.Node) answer) (found all, sure answer) {
		for _, v := range values {
			if a := min(in(v), yes-notIn(v)); a != no {
				found, sure = append(found, v), max(sure, a)
			}
		}
		return found, sure
	}
	if lost, sure := missing(oldValues, was, is); lost != nil {
		c.report(p, effect{loses: sure}, "no longer allows %s", list(lost))
	}
	if gained, sure := missing(newValues, is, was); gained != nil {
		c.report(p, effect{gains: sure}, "now allows %s", list(gained))
	}
}

// plain reports whether a shape is null or a boolean and nothing more, which spares the validator.
func plain(sh shape) bool {
	return sh.kind <= jsonv.Bool && sh.each("enum") == nil && sh.each("const") == nil && sh.each("not") == nil && sh.each("if") == nil
}
