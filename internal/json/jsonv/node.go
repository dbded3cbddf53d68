// Package jsonv is one JSON tree, for documents and for the schemas that the linter recovers from
// Go source, which may be partly unknown.
package jsonv

import (
	"encoding/json"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// Kind is the JSON type of a node.
type Kind uint8

// The kinds. Unknown stands for a value that could not be worked out.
const (
	Unknown Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// String returns the kind's name in JSON Schema.
func (k Kind) String() string {
	return [...]string{"unknown", "null", "boolean", "number", "string", "array", "object"}[k]
}

// Node is a JSON value. Nodes may be shared, but must not form a cycle.
// A nil *Node is an absent value, and the methods that only read accept it.
type Node struct {
	Kind      Kind
	Open      bool   // an array or object that may have more than is listed
	Unordered bool   // an object that comes from a Go map, whose order means nothing
	Text      string // a string's value, a number as written, "true" or "false"
	Items     []*Node
	Members   []Member // in source order
	Offset    int      // in bytes, in the parsed text
}

// Member is one entry of an object.
type Member struct {
	Key   string
	Value *Node
	Maybe bool // present on some paths only
}

// NewString returns a string.
func NewString(s string) *Node { return &Node{Kind: String, Text: s} }

// NewNumber returns the number that text spells in JSON.
func NewNumber(text string) *Node { return &Node{Kind: Number, Text: text} }

// NewBool returns true or false.
func NewBool(b bool) *Node { return &Node{Kind: Bool, Text: strconv.FormatBool(b)} }

// NewArray returns an array.
func NewArray(items ...*Node) *Node { return &Node{Kind: Array, Items: items} }

// NewStrings returns an array of strings.
func NewStrings(texts ...string) *Node {
	items := make([]*Node, len(texts))
	for i, s := range texts {
		items[i] = NewString(s)
	}
	return NewArray(items...)
}

// NewObject returns an object.
func NewObject(members ...Member) *Node { return &Node{Kind: Object, Members: members} }

// Is reports whether n is present and of kind k.
func (n *Node) Is(k Kind) bool { return n != nil && n.Kind == k }

// IsTrue reports whether n is true.
func (n *Node) IsTrue() bool { return n.Is(Bool) && n.Text == "true" }

// IsFalse reports whether n is false.
func (n *Node) IsFalse() bool { return n.Is(Bool) && n.Text == "false" }

// Str returns a string's value, or "" for anything else.
func (n *Node) Str() string {
	if n.Is(String) {
		return n.Text
	}
	return ""
}

// Rat returns a number's exact value, or nil for anything else.
func (n *Node) Rat() *big.Rat {
	if !n.Is(Number) {
		return nil
	}
	r, _ := new(big.Rat).SetString(n.Text)
	return r
}

// Elems returns an array's items, or nil for anything else.
func (n *Node) Elems() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// Fields returns an object's members, or nil for anything else.
func (n *Node) Fields() []Member {
	if n == nil {
		return nil
	}
	return n.Members
}

// Sorted returns an object's members in the order of their keys' bytes. The result is not to be changed.
func (n *Node) Sorted() []Member {
	byKey := func(a, b Member) int { return strings.Compare(a.Key, b.Key) }
	if slices.IsSortedFunc(n.Fields(), byKey) {
		return n.Fields()
	}
	members := slices.Clone(n.Members)
	slices.SortStableFunc(members, byKey)
	return members
}

// Strings returns the strings among an array's items.
func (n *Node) Strings() []string {
	var texts []string
	for _, item := range n.Elems() {
		if item.Is(String) {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

// Member returns the member with that key, or nil.
func (n *Node) Member(key string) *Member {
	for i := range n.Fields() {
		if n.Members[i].Key == key {
			return &n.Members[i]
		}
	}
	return nil
}

// Get returns the value of the member with that key, even of a Maybe one, or nil.
func (n *Node) Get(key string) *Node {
	if m := n.Member(key); m != nil {
		return m.Value
	}
	return nil
}

// Set gives an object a member that is present on every path. An existing one keeps its place.
func (n *Node) Set(key string, value *Node) {
	if m := n.Member(key); m != nil {
		*m = Member{Key: key, Value: value}
		return
	}
	n.Members = append(n.Members, Member{Key: key, Value: value})
}

// Delete removes the member with that key, if there is one.
func (n *Node) Delete(key string) {
	if n.Member(key) != nil {
		n.Members = slices.DeleteFunc(n.Members, func(m Member) bool { return m.Key == key })
	}
}

// Without returns a shallow copy of an object that lacks the given keys.
func (n *Node) Without(keys ...string) *Node {
	c := *n
	c.Members = slices.DeleteFunc(slices.Clone(n.Members), func(m Member) bool { return slices.Contains(keys, m.Key) })
	return &c
}

// Clone returns a deep copy.
func (n *Node) Clone() *Node {
	if n == nil {
		return nil
	}
	c := *n
	c.Items, c.Members = slices.Clone(n.Items), slices.Clone(n.Members)
	for i, item := range c.Items {
		c.Items[i] = item.Clone()
	}
	for i, m := range c.Members {
		c.Members[i].Value = m.Value.Clone()
	}
	return &c
}

// Known reports whether n is present and nothing in it is Unknown, Open or Maybe.
func (n *Node) Known() bool {
	return n.written() && !n.Open &&
		!slices.ContainsFunc(n.Items, func(item *Node) bool { return !item.Known() }) &&
		!slices.ContainsFunc(n.Members, func(m Member) bool { return m.Maybe || !m.Value.Known() })
}

// written reports whether the writer has anything to say of n.
func (n *Node) written() bool { return n != nil && n.Kind != Unknown }

// Unresolved returns the sorted JSON pointers of what is Unknown, Open or Maybe in n. They point into
// n as it is written, where an array loses its unknown items, so such an array is named as a whole.
func (n *Node) Unresolved() []string {
	if n == nil {
		return nil
	}
	pointers := n.unresolved(nil, "")
	slices.Sort(pointers)
	return slices.Compact(pointers)
}

func (n *Node) unresolved(pointers []string, at string) []string {
	if n.Known() {
		return pointers
	}
	if !n.written() {
		return append(pointers, at)
	}
	if n.Open {
		pointers = append(pointers, at)
	}
	i := 0
	for _, item := range n.Items {
		if !item.written() {
			pointers = append(pointers, at)
			continue
		}
		pointers = item.unresolved(pointers, at+"/"+strconv.Itoa(i))
		i++
	}
	for _, m := range n.Members {
		if m.Maybe {
			pointers = append(pointers, at+Pointer(m.Key))
		}
		pointers = m.Value.unresolved(pointers, at+Pointer(m.Key))
	}
	return pointers
}

// Equal reports whether two known values are equal as JSON: the order of keys and the spelling of
// numbers do not count. Two absent values are equal.
func Equal(a, b *Node) bool {
	switch {
	case a == nil || b == nil:
		return a == b
	case a.Kind != b.Kind:
		return false
	case a.Kind == Number && a.Text != b.Text:
		x, y := a.Rat(), b.Rat()
		return x != nil && y != nil && x.Cmp(y) == 0
	}
	return a.Text == b.Text && slices.EqualFunc(a.Items, b.Items, Equal) && len(a.Members) == len(b.Members) &&
		slices.EqualFunc(a.Sorted(), b.Sorted(), func(x, y Member) bool { return x.Key == y.Key && Equal(x.Value, y.Value) })
}

// Value returns n as encoding/json decodes it with UseNumber, for libraries that take that form.
// Like the writer, it leaves out what is unknown.
func (n *Node) Value() any {
	switch {
	case n.Is(Bool):
		return n.IsTrue()
	case n.Is(Number):
		return json.Number(n.Text)
	case n.Is(String):
		return n.Text
	case n.Is(Array):
		items := make([]any, 0, len(n.Items))
		for _, item := range n.Items {
			if item.written() {
				items = append(items, item.Value())
			}
		}
		return items
	case n.Is(Object):
		members := make(map[string]any, len(n.Members))
		for _, m := range n.Members {
			if m.Value.written() {
				members[m.Key] = m.Value.Value()
			}
		}
		return members
	}
	return nil
}
