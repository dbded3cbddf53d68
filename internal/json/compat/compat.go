// Package compat says whether a change to a JSON Schema breaks those who send or read its values.
//
// It calls a change compatible only when it can prove so, and breaking when it can prove that or finds
// a value that shows it. Beyond validation, a declared property is a promise: dropping one breaks those
// who send or read it, and a new optional one breaks nobody.
//
// Each pair of subschemas is compared once, into a graph (graph.go) whose failing nodes are found by
// propagation, so recursive schemas take polynomial time.
package compat

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
)

// Verdict says what a change does to those who depend on the old version.
type Verdict uint8

// The verdicts, from the mildest.
const (
	Compatible Verdict = iota
	CannotTell
	Breaking
)

func (v Verdict) String() string { return [...]string{"compatible", "cannot tell", "breaking"}[v] }

// MarshalText writes the verdict as it is printed.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// Direction says who makes the values. It is the only thing in which requests and results differ.
type Direction bool

// The directions.
const (
	Input  Direction = true  // callers do, and break when a value is lost
	Output Direction = false // the program does, and callers break when a value is gained
)

// Change is one difference between two schemas.
type Change struct {
	Verdict Verdict
	Where   string // from the root of the value, such as .filter.tags[]
	Text
	Example *jsonv.Node // a value at Where that shows the break, if it took one to be sure
}

// Text describes a change.
type Text struct {
	Message string
	// Detail holds in full the values that Message shortens, so that together they identify the change.
	Detail string
}

// Textf formats a message. Arguments of the types [*jsonv.Node] and [Values] may be shortened in it.
func Textf(format string, args ...any) Text {
	var detail []byte
	shown := make([]any, len(args))
	for i, arg := range args {
		switch shown[i] = arg; v := arg.(type) {
		case *jsonv.Node:
			shown[i], detail = Show(v), append(detail, v.Compact()...)
		case Values:
			detail = append(detail, jsonv.NewArray(v...).Compact()...)
		}
	}
	return Text{fmt.Sprintf(format, shown...), string(detail)}
}

// Show returns a value for a message, even an absent or unknown one.
func Show(n *jsonv.Node) string {
	switch {
	case n == nil:
		return "none"
	case n.Is(jsonv.Unknown):
		return "unknown"
	}
	return n.String()
}

// Values is a list of JSON values.
type Values []*jsonv.Node

// String joins the first few values, and counts the rest.
func (values Values) String() string {
	const most = 8
	var texts []string
	for _, v := range values[:min(len(values), most)] {
		texts = append(texts, v.String())
	}
	if len(values) > most {
		texts = append(texts, fmt.Sprintf("and %d more", len(values)-most))
	}
	return strings.Join(texts, ", ")
}

// Without returns the values that are not among the others.
func (values Values) Without(others Values) Values {
	var left Values
	set := setOf(others)
	for _, v := range values {
		if !set[keyOf(v)] {
			left = append(left, v)
		}
	}
	return left
}

// Member returns the step to a property, as in [Change.Where].
func Member(key string) string {
	if jsonv.IsIdentifier(key) {
		return "." + key
	}
	return "[" + strconv.Quote(key) + "]"
}

// Now returns "now" or "no longer".
func Now(holds bool) string {
	if holds {
		return "now"
	}
	return "no longer"
}

// Comparer compares the schemas of two documents. What they share is compared only once.
type Comparer struct {
	old, cur *document
	nodes    map[pairKey]*node
	pending  []*node // made, but not yet filled
	equal    map[[2]*jsonv.Node]bool
	trials   int // how many more values may be tried as examples
}

// NewComparer returns a comparer for two documents, given by their references.
func NewComparer(old, cur *schema.Links) *Comparer {
	return &Comparer{old: newDocument(old), cur: newDocument(cur), nodes: map[pairKey]*node{}, equal: map[[2]*jsonv.Node]bool{}}
}

// Compare returns the changes from a schema of the old document to one of the new.
// A change in a definition is reported at the nearest place that uses it.
func (c *Comparer) Compare(old, cur *jsonv.Node, dir Direction) []Change {
	changes := c.compare(old, cur, dir)
	if c.old.links.Dynamic() || c.cur.links.Dynamic() {
		// A bundle has plain references in place of dynamic ones, but no annotations, so it takes both.
		var oldLinks, newLinks schema.Links
		old, cur = c.old.links.Bundle(old, ""), c.cur.links.Bundle(cur, "")
		oldLinks.Link(old, nil)
		newLinks.Link(cur, nil)
		changes = append(changes, NewComparer(&oldLinks, &newLinks).compare(old, cur, dir)...)
	}
	return changes
}

func (c *Comparer) compare(old, cur *jsonv.Node, dir Direction) []Change {
	root := &node{Comparer: c, mode: mode{dir: dir}}
	root.descend("", all{old}, all{cur}, false)
	c.solve(root)
	c.trials = maxTrials
	return report(root)
}
