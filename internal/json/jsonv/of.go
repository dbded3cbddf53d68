package jsonv

import (
	"encoding/json"
	"maps"
	"slices"
)

// Of is the inverse of [Node.Value]. A value of any other form is unknown.
func Of(value any) *Node {
	switch v := value.(type) {
	case nil:
		return &Node{Kind: Null}
	case bool:
		return NewBool(v)
	case json.Number:
		return NewNumber(string(v))
	case string:
		return NewString(v)
	case []any:
		n := NewArray()
		for _, item := range v {
			n.Items = append(n.Items, Of(item))
		}
		return n
	case map[string]any:
		n := NewObject()
		for _, key := range slices.Sorted(maps.Keys(v)) {
			n.Members = append(n.Members, Member{Key: key, Value: Of(v[key])})
		}
		return n
	}
	return new(Node)
}

// Identical reports whether a and b say the same in the same order, and leave the same unknown.
func Identical(a, b *Node) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	return a.Kind == b.Kind && a.Open == b.Open && a.Unordered == b.Unordered && a.Text == b.Text && slices.EqualFunc(a.Items, b.Items, Identical) &&
		slices.EqualFunc(a.Members, b.Members, func(x, y Member) bool { return x.Key == y.Key && x.Maybe == y.Maybe && Identical(x.Value, y.Value) })
}
