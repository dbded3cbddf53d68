package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/jsonv"
	"github.com/opvet/opvet/internal/schema"
)

// answer is the three-valued logic of comparing schemas.
type answer uint8

const (
	no answer = iota
	maybe
	yes
)

// effect is what a change does to the set of valid values.
type effect struct{ loses, gains answer }

var (
	harmless = effect{}
	narrows  = effect{loses: yes}
	widens   = effect{gains: yes}
	alters   = effect{yes, yes}
	unclear  = effect{maybe, maybe}
)

func (e effect) atMost(most effect) effect {
	return effect{min(e.loses, most.loses), min(e.gains, most.gains)}
}

// direction says who makes the values. It is the only thing in which requests and results differ.
type direction bool

const (
	input  direction = true  // callers do, and break when a value is lost
	output direction = false // the program does, and callers break when a value is gained
)

func (dir direction) verdict(e effect) Verdict {
	a := e.gains
	if dir == input {
		a = e.loses
	}
	return [...]Verdict{no: Compatible, maybe: CannotTell, yes: Breaking}[a]
}

// comparison is the state of comparing one request or result.
type comparison struct {
	*differ
	direction direction
	visited   map[string]bool
	equal     map[[2]*jsonv.Node]bool
}

// place is where in the value a comparison is, and how sure it can be there.
type place struct {
	where   string
	most    effect
	unclear bool // even a change that looks harmless may not be
	needed  bool // the value cannot be left out, so its default means nothing
}

func (p place) below(where string) place {
	return place{where: where, most: p.most, unclear: p.unclear}
}

// maxPairs bounds the work on one request or result.
const maxPairs = 200_000

func (d *differ) schemas(where string, old, cur *jsonv.Node, dir direction) {
	c := comparison{d, dir, map[string]bool{}, map[[2]*jsonv.Node]bool{}}
	c.compare(place{where: where, most: alters}, all{old}, all{cur})
}

func (c *comparison) report(p place, e effect, format string, args ...any) {
	if p.unclear && e != harmless {
		e = unclear
	}
	c.add(c.direction.verdict(e.atMost(p.most)), p.where, format, args...)
}

// compare reports each pair of schemas once, at the first place it is met, which also ends recursion.
func (c *comparison) compare(p place, old, cur all) {
	if slices.EqualFunc(old, cur, c.same) {
		return
	}
	var id strings.Builder
	fmt.Fprint(&id, p.most, p.unclear, len(old))
	for _, s := range slices.Concat(old, cur) {
		fmt.Fprintf(&id, " %p", s)
	}
	if c.visited[id.String()] {
		return
	}
	if len(c.visited) >= maxPairs {
		c.report(place{most: alters}, unclear, "its schemas are too intricate to compare in full")
		return
	}
	c.visited[id.String()] = true

	a, b := expand(c.old.Links, old), expand(c.cur.Links, cur)
	if a.opaque || b.opaque {
		c.report(p, unclear, "changed, but one side is not statically known or is too intricate to compare")
		return
	}
	c.annotations(p, old, cur)
	if len(a.oneOfs)+len(b.oneOfs) > 0 {
		if p.unclear = true; len(a.oneOfs) != len(b.oneOfs) {
			c.report(p, unclear, "a oneOf whose branches may overlap changed")
		}
	}
	here := p
	if !slices.Equal(a.hidden, b.hidden) {
		here.unclear = true
		c.report(p, unclear, "what is not statically known changed from [%s] to [%s]", strings.Join(a.hidden, ", "), strings.Join(b.hidden, ", "))
	}
	c.kinds(here, p, a.shapes, b.shapes)
}

// annotation returns a keyword of a schema, or of what it merely stands for.
func annotation(links schema.Links, schemas all, keyword string) *jsonv.Node {
	for _, s := range schemas {
		for hops := 0; s != nil && hops < jsonv.MaxDepth; hops++ {
			if v := s.Get(keyword); v != nil {
				return v
			}
			if only := s.Get("allOf").Elems(); len(only) == 1 && links[s] == nil {
				s = only[0]
			} else {
				s = links[s]
			}
		}
	}
	return nil
}

func (c *comparison) annotations(p place, old, cur all) {
	both := func(keyword string) (a, b *jsonv.Node) {
		return annotation(c.old.Links, old, keyword), annotation(c.cur.Links, cur, keyword)
	}
	if a, b := both("description"); !jsonv.Equal(a, b) {
		c.report(p, harmless, "description changed")
	}
	if a, b := both("deprecated"); a.IsTrue() != b.IsTrue() {
		c.report(p, harmless, "is %s deprecated", now(b.IsTrue()))
	}
	if a, b := both("default"); !jsonv.Equal(a, b) {
		e := alters
		if p.needed || a == nil && b.Is(jsonv.Null) || b == nil && a.Is(jsonv.Null) {
			e = harmless
		} else if a != nil && !a.Known() || b != nil && !b.Known() {
			e = unclear
		}
		c.report(p, e, "%s", changed("default", a, b))
	}
}

// same reports whether two schemas are written alike, down through their references.
func (c *comparison) same(a, b *jsonv.Node) bool {
	var assumed [][2]*jsonv.Node
	if c.alike(a, b, &assumed) {
		return true
	}
	for _, pair := range assumed { // they may have leant on a pair that turned out to differ
		if c.equal[pair] {
			delete(c.equal, pair)
		}
	}
	return false
}

func (c *comparison) alike(a, b *jsonv.Node, assumed *[][2]*jsonv.Node) bool {
	if a.Kind != b.Kind || a.Open != b.Open || a.Text != b.Text || len(a.Items) != len(b.Items) || len(a.Members) != len(b.Members) {
		return false
	}
	if !slices.EqualFunc(a.Items, b.Items, func(x, y *jsonv.Node) bool { return c.alike(x, y, assumed) }) ||
		!slices.EqualFunc(a.Sorted(), b.Sorted(), func(x, y jsonv.Member) bool {
			return x.Key == y.Key && x.Maybe == y.Maybe && c.alike(x.Value, y.Value, assumed)
		}) {
		return false
	}
	pair := [2]*jsonv.Node{c.old.Links[a], c.cur.Links[b]}
	if pair[0] == nil || pair[1] == nil {
		return pair[0] == pair[1]
	}
	if _, known := c.equal[pair]; !known {
		c.equal[pair], *assumed = true, append(*assumed, pair)
		c.equal[pair] = c.alike(pair[0], pair[1], assumed)
	}
	return c.equal[pair]
}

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

// uncovered says whether a shape with no list of values has one that none of the others has.
func uncovered(sh shape, links schema.Links, others []shape, otherLinks schema.Links) answer {
	_, endless := split(others)
	small := sh.kind == jsonv.Number && sh.limit("minimum", false).value != nil && sh.limit("maximum", false).value != nil || sh.each("pattern") != nil
	if overlaps(sh, links, endless, otherLinks) || small && len(endless) < len(others) {
		return maybe
	}
	return yes
}

func describe(sh shape, links schema.Links, but all) string {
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
