package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// maxScopes bounds the copies of one definition that dynamic references may call for.
const maxScopes = 256

// Bundle returns a self-contained copy of s for a validator: annotations go, and what it refers to moves under $defs.
// dialect is its $schema. Without one it is draft 2020-12, and tuples get that draft's spelling.
//
// Dynamic references become plain ones: a definition is copied for each set of dynamic anchors that it
// is reached under. Past maxScopes copies, the definition is unknown.
func (l *Links) Bundle(s *jsonv.Node, dialect string) *jsonv.Node {
	b := bundler{links: l, dialect: dialect, places: map[definitionKey]int{}, copies: map[*jsonv.Node]int{}}
	top := b.refer(s, nil)
	defs := jsonv.NewObject()
	for i := 0; i < len(b.queue); i++ {
		defs.Members = append(defs.Members, jsonv.Member{Key: strconv.Itoa(i), Value: b.rewrite(b.queue[i].schema, b.queue[i].scope)})
	}
	bundle := jsonv.NewObject(jsonv.Member{Key: "$defs", Value: defs}, jsonv.Member{Key: "$ref", Value: top})
	if dialect != "" {
		bundle.Set("$schema", jsonv.NewString(dialect))
	}
	return bundle
}

type bundler struct {
	links   *Links
	dialect string
	queue   []definition
	places  map[definitionKey]int // in the queue
	copies  map[*jsonv.Node]int
}

// scope lists the dynamic anchors that are in force, the outermost of each name.
type scope []jsonv.Member

type definition struct {
	schema *jsonv.Node
	scope  scope
}

type definitionKey struct {
	schema *jsonv.Node
	scope  string
}

func (sc scope) get(name string) *jsonv.Node { return jsonv.NewObject(sc...).Get(name) }

func (sc scope) enter(r *resource) scope {
	if r == nil {
		return sc
	}
	for _, anchor := range r.dynamic {
		if sc.get(anchor.Key) == nil {
			sc = append(slices.Clip(sc), anchor)
		}
	}
	return sc
}

// refer returns the value of a $ref to the copy of s for a scope.
func (b *bundler) refer(s *jsonv.Node, sc scope) *jsonv.Node {
	sc = sc.enter(b.links.resources[s])
	key := definitionKey{schema: s}
	for _, anchor := range jsonv.NewObject(sc...).Sorted() {
		key.scope += fmt.Sprintf("%s %p ", anchor.Key, anchor.Value)
	}
	if _, queued := b.places[key]; !queued {
		if b.copies[s]++; b.copies[s] > maxScopes {
			return &jsonv.Node{}
		}
		b.places[key], b.queue = len(b.queue), append(b.queue, definition{s, sc})
	}
	return jsonv.NewString("#/$defs/" + strconv.Itoa(b.places[key]))
}

func (b *bundler) rewrite(s *jsonv.Node, sc scope) *jsonv.Node {
	if !s.Is(jsonv.Object) {
		return s
	}
	sc = sc.enter(b.links.resources[s])
	c := s.Without()
	c.Members = slices.DeleteFunc(c.Members, func(m jsonv.Member) bool { return !Asserts(m.Key) })
	c = Map(c, func(sub *jsonv.Node) *jsonv.Node { return b.rewrite(sub, sc) })
	if target := b.links.Target(s); target != nil {
		c.Set("$ref", b.refer(target, sc))
	}
	if link, dynamic := b.links.dynamic[s]; dynamic {
		ref := jsonv.NewObject(jsonv.Member{Key: "$ref", Value: b.refer(cmp.Or(sc.get(link.anchor), link.target), sc)})
		c = c.Without("$dynamicRef", "$recursiveRef")
		c.Set("allOf", jsonv.NewArray(append(slices.Clip(c.Get("allOf").Elems()), ref)...))
	}
	if tuple, rest := Tuple(c); b.dialect == "" && c.Get("items").Is(jsonv.Array) {
		c = c.Without("items", "additionalItems")
		c.Set("prefixItems", jsonv.NewArray(tuple...))
		if rest != nil {
			c.Set("items", rest)
		}
	}
	return c
}

// Dynamic reports whether any linked schema has a $dynamicRef or a $recursiveRef.
func (l *Links) Dynamic() bool { return len(l.dynamic) > 0 }
