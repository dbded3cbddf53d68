package compat

import (
	"slices"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// maxNodes bounds the comparisons that one pair of schemas may add. Only allOf, in recursive
// schemas, can call for more than one for each pair of subschemas.
const maxNodes = 50_000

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

// mode says what a comparison must prove: that each value which is sent is also accepted.
// For input the old schema describes what is sent, and for output the new one does.
type mode struct {
	dir Direction
	// strict asks only about validity, as inside a not, where a new optional property is not harmless.
	strict bool
}

func (m mode) verdict(e effect) Verdict {
	broken, _ := orient(m, e.loses, e.gains)
	return [...]Verdict{no: Compatible, maybe: CannotTell, yes: Breaking}[broken]
}

// orient turns old and new into sent and accepted, and back.
func orient[T any](m mode, a, b T) (T, T) {
	if m.dir == Input {
		return a, b
	}
	return b, a
}

// node is the comparison of two schemas, or of one alternative of each.
type node struct {
	*Comparer
	mode
	fill func() // adds the notes, edges and choices
	// unclear is set where the two sides differ in what is statically known, so that no effect is certain.
	unclear bool

	notes   []note
	edges   []edge
	choices []*choice

	fails   bool // some value that is sent may not be accepted
	parents []*node
}

// note is a change that a node found by itself.
type note struct {
	where   string
	verdict Verdict
	Text
	// proofs make the change compatible after all, if no node of one of them fails.
	proofs [][]*node
	// search looks for a value that settles a change which cannot be told.
	search *search
	// origin, if set, is the same for the notes on one annotation that is reached by several references.
	origin *jsonv.Node
}

// edge leads to the comparison of a property or an item.
type edge struct {
	where string
	to    *node
}

// choice is an alternative that is sent. It is safe if any of its candidates does not fail.
type choice struct {
	candidates []*node // its comparisons with the alternatives that are accepted
	partner    *node   // the one with its counterpart, if it has one
	text       Text    // describes its loss, if it has none
	// search is set if failing with every candidate proves no break, as several may cover it together.
	search *search
}

func (n *node) note(where string, e effect, format string, args ...any) *note {
	if n.unclear && e != harmless {
		e = unclear
	}
	n.notes = append(n.notes, note{where: where, verdict: n.verdict(e), Text: Textf(format, args...)})
	return &n.notes[len(n.notes)-1]
}

// mayBreak is the effect of a change that may refuse some value that is sent.
func (n *node) mayBreak() effect {
	loses, gains := orient(n.mode, maybe, no)
	return effect{loses, gains}
}

type pairKey struct {
	old, cur string
	mode     mode
}

// pair returns the node that compares two schemas.
func (c *Comparer) pair(old, cur all, m mode) *node {
	old, cur = c.old.resolve(old), c.cur.resolve(cur)
	key := pairKey{c.old.key(old), c.cur.key(cur), m}
	if c.nodes[key] == nil {
		c.nodes[key] = c.newNode(m, func(n *node) { n.schemas(old, cur) })
	}
	return c.nodes[key]
}

func (c *Comparer) newNode(m mode, fill func(*node)) *node {
	n := &node{Comparer: c, mode: m}
	n.fill = func() { fill(n) }
	c.pending = append(c.pending, n)
	return n
}

// descend compares the schemas of a part of the value. A required part's default means nothing.
func (n *node) descend(where string, old, cur all, required bool) {
	if slices.EqualFunc(old, cur, n.same) {
		return
	}
	if !n.strict {
		n.annotations(where, old, cur, required)
	}
	n.edges = append(n.edges, edge{where, n.pair(old, cur, n.mode)})
}

// solve fills the pending nodes, the shallowest first, and marks those that fail. All start as safe,
// which is what ends a recursion: a cycle fails only if something on it does.
func (c *Comparer) solve(root *node) {
	for i := 0; i < len(c.pending); i++ {
		if n := c.pending[i]; i < maxNodes {
			n.fill()
		} else {
			n.note("", unclear, "is too intricate to compare in full")
		}
	}
	queue := append(c.pending, root) //nolint:gocritic // pending starts anew
	c.pending = nil
	for _, n := range queue {
		n.fill = nil
		for _, child := range n.children() {
			child.parents = append(child.parents, n)
		}
	}
	for len(queue) > 0 {
		n := queue[len(queue)-1]
		if queue = queue[:len(queue)-1]; !n.fails && n.failsNow() {
			n.fails, queue = true, append(queue, n.parents...)
		}
	}
}

func (n *node) children() []*node {
	var children []*node
	for _, note := range n.notes {
		children = append(children, slices.Concat(note.proofs...)...)
	}
	for _, e := range n.edges {
		children = append(children, e.to)
	}
	for _, ch := range n.choices {
		children = append(children, ch.candidates...)
	}
	return children
}

func (n *node) failsNow() bool {
	return slices.ContainsFunc(n.notes, note.stands) ||
		slices.ContainsFunc(n.edges, func(e edge) bool { return e.to.fails }) ||
		slices.ContainsFunc(n.choices, (*choice).fails)
}

// stands reports whether a change is not compatible, nor proven to be.
func (nt note) stands() bool {
	return nt.verdict != Compatible && !slices.ContainsFunc(nt.proofs, func(proof []*node) bool {
		return !slices.ContainsFunc(proof, func(n *node) bool { return n.fails })
	})
}

func (ch *choice) fails() bool {
	return !slices.ContainsFunc(ch.candidates, func(n *node) bool { return !n.fails })
}

// report walks the graph breadth first, so that each change is named by its shortest path.
func report(root *node) []Change {
	type visit struct {
		node *node
		most Verdict // below an alternative that others may cover, nothing is surely breaking
	}
	type step struct {
		visit
		where string
	}
	var changes []Change
	seen, annotated := map[visit]bool{}, map[*jsonv.Node]bool{}
	for queue := []step{{visit{root, Breaking}, ""}}; len(queue) > 0; queue = queue[1:] {
		var walk func(step) // an alternative is at the same place as its union, so it does not wait its turn
		walk = func(at step) {
			if seen[at.visit] {
				return
			}
			seen[at.visit] = true
			add := func(where string, v Verdict, text Text, example *jsonv.Node) {
				changes = append(changes, Change{min(v, at.most), at.where + where, text, example})
			}
			for _, nt := range at.node.notes {
				switch {
				case annotated[nt.origin] && nt.verdict == Compatible:
				case !nt.stands():
					add(nt.where, Compatible, nt.Text, nil)
				case nt.verdict == CannotTell && nt.search.example() != nil:
					add(nt.where, Breaking, nt.Text, nt.search.example())
				default:
					add(nt.where, nt.verdict, nt.Text, nil)
				}
				annotated[nt.origin] = nt.origin != nil
			}
			for _, e := range at.node.edges {
				queue = append(queue, step{visit{e.to, at.most}, at.where + e.where})
			}
			for _, ch := range at.node.choices {
				most := at.most
				if ch.fails() && ch.search != nil && ch.search.example() == nil {
					most = min(most, CannotTell)
				}
				switch {
				case ch.partner != nil && ch.partner.fails == ch.fails():
					walk(step{visit{ch.partner, most}, at.where})
				case ch.partner != nil: // another alternative covers what it lost
					walk(step{visit{ch.partner, Compatible}, at.where})
				case ch.fails():
					add("", most, ch.text, ch.search.example())
				}
			}
		}
		walk(queue[0])
	}
	return changes
}
