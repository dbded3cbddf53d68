package compat

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// schemas compares two schemas, kind by kind.
func (n *node) schemas(old, cur all) {
	if slices.EqualFunc(old, cur, n.same) {
		return
	}
	a, b := n.old.expand(old, false), n.cur.expand(cur, false)
	oldKinds, newKinds := a, b
	if a.tooMany || b.tooMany || (a.ambiguous() || b.ambiguous()) && n.sameUnions(old, cur) {
		// What stands beside the unions is then compared once, and for certain, rather than with each branch.
		if a, b = n.old.expand(old, true), n.cur.expand(cur, true); oldKinds.tooMany || newKinds.tooMany {
			oldKinds, newKinds = a, b
		}
	}
	if a.tooMany || b.tooMany || a.unknown || b.unknown {
		message := "changed, and is too intricate to compare"
		if a.unknown || b.unknown {
			message = "changed, and one side is not statically known"
		}
		n.note("", unclear, "%s", message).Detail = n.detail(old, cur)
		return
	}
	if !slices.Equal(a.hidden, b.hidden) {
		n.unclear = true
		n.note("", unclear, "what is not statically known changed from %s to %s", jsonv.NewStrings(a.hidden...), jsonv.NewStrings(b.hidden...))
	}
	var e effect
	for _, kind := range kinds {
		switch was, is := oldKinds.hasKind(kind), newKinds.hasKind(kind); {
		case was && is:
			n.union(a.ofKind(kind), b.ofKind(kind))
		case was:
			e.loses = yes
		case is:
			e.gains = yes
		}
	}
	if e != harmless {
		n.note("", e, "type changed from %s to %s", oldKinds.typeNames(), newKinds.typeNames())
	}
}

// detail identifies a change by the whole of both schemas.
func (c *Comparer) detail(old, cur all) string {
	return string(c.old.bundle(old).Compact()) + string(c.cur.bundle(cur).Compact())
}

// ambiguous reports whether some value may have several of the shapes.
func (e *expansion) ambiguous() bool {
	return slices.ContainsFunc(e.shapes, func(sh *shape) bool { return sh.kind == jsonv.Object && len(sh.overlapping(e.shapes)) > 0 })
}

func (c *Comparer) sameUnions(old, cur all) bool {
	a, b := &shape{parts: c.old.inPlace(old)}, &shape{parts: c.cur.inPlace(cur)}
	return slices.EqualFunc(a.each("anyOf"), b.each("anyOf"), c.same) && slices.EqualFunc(a.each("oneOf"), b.each("oneOf"), c.same)
}

// hasKind reports whether the schema may allow a value of a kind.
func (e *expansion) hasKind(kind jsonv.Kind) bool {
	return slices.ContainsFunc(e.shapes, func(sh *shape) bool {
		if l := sh.values(); sh.kind == kind && l.finite {
			return slices.ContainsFunc(l.values, func(v *jsonv.Node) bool { return e.has(v) != no })
		}
		return sh.kind == kind
	})
}

// typeNames describes the kinds of value that the schema allows.
func (e *expansion) typeNames() string {
	var names []string
	for _, kind := range slices.Backward(kinds) {
		if own := e.ofKind(kind); kind == jsonv.Number && len(own) == 1 && own[0].integer() {
			names = append(names, "integer")
		} else if e.hasKind(kind) {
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

// split parts shapes into the values of those that list them, and the others.
func split(shapes []*shape) (values Values, endless []*shape) {
	for _, sh := range shapes {
		if l := sh.values(); l.finite {
			values = append(values, l.values...)
		} else {
			endless = append(endless, sh)
		}
	}
	return values, endless
}

// union compares the alternatives of one kind. Each that is sent must fit in one that is accepted.
func (n *node) union(old, cur []*shape) {
	oldValues, oldEndless := split(old)
	newValues, newEndless := split(cur)
	oldSchema, newSchema := old[0].of, cur[0].of
	n.values(oldSchema, newSchema, oldValues, newValues)

	sent, accepted := orient(n.mode, oldEndless, newEndless)
	sentValues, acceptedValues := orient(n.mode, oldValues, newValues)
	_, acceptor := orient(n.mode, oldSchema, newSchema)
	lost, gained := orient(n.mode, "no longer allows", "now allows")
	partners, unpaired := n.partners(sent, accepted)
	for _, x := range sent {
		ch := &choice{text: x.describe(lost, acceptedValues)}
		partner, rivals := partners[x], x.overlapping(accepted)
		if partner != nil {
			ch.partner = n.alternatives(x, partner, sent, n.mode)
			ch.candidates, rivals = []*node{ch.partner}, slices.DeleteFunc(rivals, func(y *shape) bool { return y == partner })
		}
		if partner == nil || !n.sameShape(orient(n.mode, x, partner)) {
			for _, y := range rivals {
				ch.candidates = append(ch.candidates, n.alternatives(x, y, sent, mode{n.dir, true}))
			}
		}
		if len(rivals) > 0 || len(x.of.overlaps) > 0 || x.of.flat && partner == nil || len(acceptedValues) > 0 && x.mayBeFew() || n.unclear && partner == nil {
			ch.search = &search{Comparer: n.Comparer, sent: x, accepted: acceptor}
		}
		n.choices = append(n.choices, ch)
	}
	for _, y := range unpaired {
		n.notes = append(n.notes, note{Text: y.describe(gained, sentValues)})
	}
}

// alternatives returns the node that compares x, one of the alternatives that are sent, with y.
func (n *node) alternatives(x, y *shape, sent []*shape, m mode) *node {
	return n.newNode(m, func(child *node) {
		child.unclear = n.unclear
		old, cur := orient(m, x, y)
		child.shapes(old, cur, x.overlapping(sent))
	})
}

// partners pairs each alternative that is sent with the one that it most likely is on the other side.
// The pairing decides how a change is described, and where a new optional property is harmless.
func (n *node) partners(sent, accepted []*shape) (partners map[*shape]*shape, unpaired []*shape) {
	partners = map[*shape]*shape{}
	pairBy := func(match func(x, y *shape) bool) {
		sent, accepted = unmatched(sent, accepted, func(x, y *shape) bool {
			if match(x, y) {
				partners[x] = y
			}
			return partners[x] == y
		})
	}
	if len(sent) > 1 || len(accepted) > 1 {
		pairBy(func(x, y *shape) bool { return n.sameShape(orient(n.mode, x, y)) })
		pairBy(func(x, y *shape) bool { return x.via != "" && x.via == y.via && !taggedApart(x, y) })
		pairBy(func(x, y *shape) bool {
			return !taggedApart(x, y) && slices.Equal(x.info().declared, y.info().declared) && slices.Equal(x.info().required, y.info().required)
		})
		pairBy(func(x, y *shape) bool { return !disjoint(x, y) })
		pairBy(func(x, y *shape) bool { return !taggedApart(x, y) })
	} else {
		pairBy(func(_, _ *shape) bool { return true })
	}
	return partners, accepted
}

// sameShape reports whether two shapes are written alike, but for the unions that they came out of.
func (c *Comparer) sameShape(old, cur *shape) bool {
	own := func(part *jsonv.Node) *jsonv.Node {
		return part.Without("$ref", "allOf", "anyOf", "oneOf", "discriminator", "$defs", "definitions")
	}
	return !taggedApart(old, cur) && slices.EqualFunc(old.parts, cur.parts, func(x, y *jsonv.Node) bool { return c.same(own(x), own(y)) })
}

// mayBeFew reports whether a shape that lists no values may have so few that a list could hold them.
func (sh *shape) mayBeFew() bool {
	return sh.kind == jsonv.Number && sh.limit("minimum", false).value != nil && sh.limit("maximum", false).value != nil ||
		sh.kind >= jsonv.Array || sh.each("pattern") != nil
}

// describe names an alternative after a verb. but lists the values of its kind that the other side has.
func (sh *shape) describe(verb string, but Values) Text {
	if len(but) > 0 {
		return Textf("%s %ss other than %s", verb, sh.kind, but)
	}
	for _, name := range sh.info().required {
		if tag := sh.tag(name); tag.finite {
			return Textf("%s the %s whose %q is %s", verb, sh.kind, name, tag.values)
		}
	}
	if sh.via != "" {
		return Textf("%s the alternative %s", verb, sh.via)
	}
	if len(sh.parts) == 0 {
		return Textf("%s any %s", verb, sh.kind)
	}
	return Textf("%s the alternative %s", verb, sh.parts[len(sh.parts)-1])
}
