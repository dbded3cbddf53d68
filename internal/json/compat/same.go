package compat

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// same reports whether an old and a new schema are written alike, down through their references.
func (c *Comparer) same(old, cur *jsonv.Node) bool {
	var assumed [][2]*jsonv.Node
	if c.alike(old, cur, &assumed) {
		return true
	}
	for _, pair := range assumed { // they may have relied on a pair that turned out to differ
		if c.equal[pair] {
			delete(c.equal, pair)
		}
	}
	return false
}

// alike is same, on the assumption that the definitions which it is in the middle of comparing are.
func (c *Comparer) alike(a, b *jsonv.Node, assumed *[][2]*jsonv.Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.Kind != b.Kind || a.Open != b.Open || a.Text != b.Text || len(a.Items) != len(b.Items) || len(a.Members) != len(b.Members) {
		return false
	}
	if !slices.EqualFunc(a.Items, b.Items, func(x, y *jsonv.Node) bool { return c.alike(x, y, assumed) }) ||
		!slices.EqualFunc(a.Sorted(), b.Sorted(), func(x, y jsonv.Member) bool {
			return x.Key == y.Key && x.Maybe == y.Maybe && c.alike(x.Value, y.Value, assumed)
		}) {
		return false
	}
	if !a.Is(jsonv.Object) {
		return true
	}
	pair := [2]*jsonv.Node{c.old.links.Target(a), c.cur.links.Target(b)}
	if pair[0] == nil || pair[1] == nil {
		return pair[0] == pair[1]
	}
	if _, known := c.equal[pair]; !known {
		c.equal[pair], *assumed = true, append(*assumed, pair)
		c.equal[pair] = c.alike(pair[0], pair[1], assumed)
	}
	return c.equal[pair]
}

// unmatched returns the items of each list that are left when matching ones are taken out in pairs.
// It takes linear time if the lists are in the same order.
func unmatched[T any](old, cur []T, match func(a, b T) bool) (onlyOld, onlyNew []T) {
	onlyNew = slices.Clone(cur)
	for _, a := range old {
		switch i := slices.IndexFunc(onlyNew, func(b T) bool { return match(a, b) }); {
		case i < 0:
			onlyOld = append(onlyOld, a)
		case i == 0:
			onlyNew = onlyNew[1:]
		default:
			onlyNew = slices.Delete(onlyNew, i, i+1)
		}
	}
	return onlyOld, onlyNew
}

// annotation returns a keyword of a schema, or of what it merely stands for.
func (d *document) annotation(schemas all, keyword string) *jsonv.Node {
	for _, s := range schemas {
		for hops := 0; s != nil && hops < jsonv.MaxDepth; hops++ {
			if v := s.Get(keyword); v != nil {
				return v
			}
			if only := s.Get("allOf").Elems(); len(only) == 1 && d.links.Target(s) == nil {
				s = only[0]
			} else {
				s = d.links.Target(s)
			}
		}
	}
	return nil
}

func (n *node) annotations(where string, old, cur all, required bool) {
	both := func(keyword string) (a, b *jsonv.Node) {
		return n.old.annotation(old, keyword), n.cur.annotation(cur, keyword)
	}
	if a, b := both("description"); !jsonv.Equal(a, b) && !a.Is(jsonv.Unknown) && !b.Is(jsonv.Unknown) {
		n.note(where, harmless, "description changed").origin = b
	}
	if a, b := both("deprecated"); a.IsTrue() != b.IsTrue() {
		n.note(where, harmless, "is %s deprecated", Now(b.IsTrue())).origin = b
	}
	if a, b := both("default"); !jsonv.Equal(a, b) {
		e := alters
		if required || a == nil && b.Is(jsonv.Null) || b == nil && a.Is(jsonv.Null) {
			e = harmless
		} else if a != nil && !a.Known() || b != nil && !b.Known() {
			e = unclear
		}
		n.note(where, e, "default changed from %s to %s", a, b)
	}
	// Other keywords, such as examples or an extension, refuse no value, but a reader should see them change.
	if len(old) == 1 && len(cur) == 1 {
		for _, m := range slices.Concat(old[0].Fields(), cur[0].Fields()) {
			if !isRemark(m.Key) {
				continue
			}
			if a, b := both(m.Key); !jsonv.Equal(a, b) {
				n.note(where, harmless, "%s changed from %s to %s", m.Key, a, b)
			}
		}
	}
}

func isRemark(keyword string) bool {
	return keyword == "examples" || keyword == "readOnly" || keyword == "writeOnly" || strings.HasPrefix(keyword, "x-")
}
