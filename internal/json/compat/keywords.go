package compat

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// shapes compares two alternatives of one kind, keyword by keyword. siblings are the other
// alternatives that a value which is sent may also have.
func (n *node) shapes(old, cur *shape, siblings []*shape) {
	unused := func(string) bool { return false }
	switch old.kind {
	case jsonv.Number:
		n.number(old, cur)
	case jsonv.String:
		n.limits(old, cur, "minLength", "maxLength")
		n.texts(old, cur, "pattern", yes)
	case jsonv.Array:
		n.array(old, cur)
	case jsonv.Object:
		unused = n.object(old, cur, siblings)
	}
	if old.kind == jsonv.Number || old.kind == jsonv.String {
		n.texts(old, cur, "format", maybe)
	}
	n.logic(old, cur, unused)
}

func (n *node) limits(old, cur *shape, keywords ...string) {
	sent, _ := orient(n.mode, old, cur)
	whole := sent.integer()
	for _, keyword := range keywords {
		a, b := old.limit(keyword, whole), cur.limit(keyword, whole)
		if order := b.compare(a); order > 0 {
			n.note("", narrows, "%s changed from %s to %s", keyword, a.text, b.text)
		} else if order < 0 {
			n.note("", widens, "%s changed from %s to %s", keyword, a.text, b.text)
		}
	}
}

// texts compares a keyword whose values can only be told equal or different.
// sure says whether adding one is taken to refuse something.
func (n *node) texts(old, cur *shape, keyword string, sure answer) {
	gone, added := Values(old.each(keyword)).Without(Values(cur.each(keyword))), Values(cur.each(keyword)).Without(Values(old.each(keyword)))
	switch {
	case len(gone) > 0 && len(added) > 0:
		_, fresh := orient(n.mode, gone, added)
		condition := jsonv.NewObject(jsonv.Member{Key: keyword, Value: fresh[0]})
		n.note("", unclear, "%s changed from %s to %s", keyword, gone, added).search = n.searchFor(old, cur, condition)
	case len(gone) > 0:
		n.note("", effect{gains: sure}, "%s %s removed", keyword, gone)
	case len(added) > 0:
		n.note("", effect{loses: sure}, "%s %s added", keyword, added)
	}
}

func (n *node) number(old, cur *shape) {
	if was, is := old.integer(), cur.integer(); was && !is {
		n.note("", widens, "type changed from integer to number")
	} else if is && !was {
		n.note("", narrows, "type changed from number to integer")
	}
	n.limits(old, cur, "minimum", "maximum")
	a, b := old.each("multipleOf"), cur.each("multipleOf")
	if e := (effect{loses: misses(a, old.integer(), b), gains: misses(b, cur.integer(), a)}); e != harmless {
		n.note("", e, "multipleOf changed from %s to %s", append(a, nil)[0], append(b, nil)[0])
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

func (n *node) array(old, cur *shape) {
	n.limits(old, cur, "minItems", "maxItems")
	unique := func(sh *shape) bool { return slices.ContainsFunc(sh.each("uniqueItems"), (*jsonv.Node).IsTrue) }
	if was, is := unique(old), unique(cur); is && !was {
		n.note("", narrows, "items must now be unique")
	} else if was && !is {
		n.note("", widens, "items need no longer be unique")
	}
	n.conditions(old, cur, []string{"contains", "minContains", "maxContains"}, nil, func(sent, accepted *jsonv.Node) []*node {
		if !jsonv.Equal(sent.Get("minContains"), accepted.Get("minContains")) || accepted.Get("maxContains") != nil {
			return nil
		}
		return []*node{n.within(sent.Get("contains"), accepted.Get("contains"))}
	})
	a, oldLeading := old.item(math.MaxInt)
	b, newLeading := cur.item(math.MaxInt)
	n.descend("[]", a, b, false)
	for i := range max(oldLeading, newLeading) {
		a, _ = old.item(i)
		b, _ = cur.item(i)
		n.descend(fmt.Sprintf("[%d]", i), a, b, false)
	}
}
