package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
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
	trail     []string // the keys of visited in order, so that a trial can be undone
	steps     int
	effects   int // how many changes were not harmless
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

// The bounds on the work for one request or result: pairs of schemas, and the length of a place.
const (
	maxPairs = 20_000
	maxWhere = 2000
)

func (d *differ) schemas(where string, old, cur *jsonv.Node, dir direction) {
	c := comparison{differ: d, direction: dir, visited: map[string]bool{}, equal: map[[2]*jsonv.Node]bool{}}
	c.compare(place{where: where, most: alters}, all{old}, all{cur})
}

func (c *comparison) report(p place, e effect, format string, args ...any) {
	if e != harmless {
		if c.effects++; p.unclear {
			e = unclear
		}
	}
	c.add(c.direction.verdict(e.atMost(p.most)), p.where, format, args...)
}

// compare reports each pair of schemas once, at the first place it is met, which also ends recursion.
func (c *comparison) compare(p place, old, cur all) {
	old, cur = old.distinct(), cur.distinct()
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
	if c.steps++; c.steps > maxPairs || len(p.where) > maxWhere {
		c.report(place{most: alters}, unclear, "its schemas are too intricate to compare in full")
		return
	}
	c.visited[id.String()], c.trail = true, append(c.trail, id.String())

	a, b := expand(c.old.Links, old), expand(c.cur.Links, cur)
	if a.opaque || b.opaque {
		c.report(p, unclear, "changed, but one side is not statically known or is too intricate to compare")
		return
	}
	c.annotations(p, old, cur)
	if len(a.oneOfs)+len(b.oneOfs) > 0 {
		p.unclear = true
		c.overlapping(p, a.oneOfs, b.oneOfs)
	}
	here := p
	if !slices.Equal(a.hidden, b.hidden) {
		here.unclear = true
		c.report(p, unclear, "what is not statically known changed from [%s] to [%s]", strings.Join(a.hidden, ", "), strings.Join(b.hidden, ", "))
	}
	c.kinds(here, p, a.shapes, b.shapes)
}

// overlapping compares, branch by branch, the oneOfs that are no plain unions: there a change
// to one branch matters even where another covers it.
func (c *comparison) overlapping(p place, old, cur all) {
	if !slices.EqualFunc(old.distinct(), cur.distinct(), func(x, y *jsonv.Node) bool {
		gone, added := unmatched(x.Get("oneOf").Items, y.Get("oneOf").Items, c.same)
		for i := range min(len(gone), len(added)) {
			c.compare(p, all{gone[i]}, all{added[i]})
		}
		return len(gone) == len(added)
	}) {
		c.report(p, unclear, "a oneOf whose branches may overlap changed")
	}
}

// annotation returns a keyword of a schema, or of what it merely stands for.
func annotation(links *schema.Links, schemas all, keyword string) *jsonv.Node {
	for _, s := range schemas {
		for hops := 0; s != nil && hops < jsonv.MaxDepth; hops++ {
			if v := s.Get(keyword); v != nil {
				return v
			}
			if only := s.Get("allOf").Elems(); len(only) == 1 && links.Target(s) == nil {
				s = only[0]
			} else {
				s = links.Target(s)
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
	pair := [2]*jsonv.Node{c.old.Links.Target(a), c.cur.Links.Target(b)}
	if pair[0] == nil || pair[1] == nil {
		return pair[0] == pair[1]
	}
	if _, known := c.equal[pair]; !known {
		c.equal[pair], *assumed = true, append(*assumed, pair)
		c.equal[pair] = c.alike(pair[0], pair[1], assumed)
	}
	return c.equal[pair]
}
