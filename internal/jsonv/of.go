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
