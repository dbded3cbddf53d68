package schema

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// Links maps each schema that has a $ref to the schema it refers to.
type Links map[*jsonv.Node]*jsonv.Node

// Outer resolves a JSON pointer against the document around a schema. It returns the target, or
// why there is none, or neither to leave the pointer to the schema itself.
type Outer func(tokens []string) (target *jsonv.Node, why string)

// Resolve returns the schema in root that ref names, or nil.
func Resolve(root *jsonv.Node, ref string) *jsonv.Node {
	var x index
	top := x.scan(root)
	target, _, _ := x.resolve(top, ref, nil)
	return target
}

// Link adds the references of root to l, and returns a fault, without its Path, for each one that is
// proven to lead nowhere. outer may be nil.
func (l Links) Link(root *jsonv.Node, outer Outer) []Fault {
	var x index
	x.scan(root)
	var faults []Fault
	for _, use := range x.uses {
		ref := use.holder.Get("$ref")
		if target, kind, why := x.resolve(use.in, ref.Text, outer); target != nil {
			l[use.holder] = target
		} else if why != "" {
			faults = append(faults, Fault{Kind: kind, Node: ref, Message: fmt.Sprintf("$ref %q %s", ref.Text, why)})
		}
	}
	return faults
}

// Loops returns a fault, without its Path, for each ring of references that never reaches a schema.
func (l Links) Loops() []Fault {
	var faults []Fault
	reachedFrom := make(map[*jsonv.Node]*jsonv.Node, len(l))
	for start := range l {
		s := start
		for ; l[s] != nil && reachedFrom[s] == nil; s = l[s] {
			reachedFrom[s] = start
		}
		if reachedFrom[s] != start {
			continue
		}
		ref := s.Get("$ref") // the least one stands for the ring, wherever the search entered it
		for t := l[s]; t != s; t = l[t] {
			if other := t.Get("$ref"); other.Text < ref.Text {
				ref = other
			}
		}
		faults = append(faults, Fault{Kind: RefDangling, Node: ref, Message: fmt.Sprintf("$ref %q leads only back to itself", ref.Text)})
	}
	return faults
}

// resource is a schema that references start from: the root, or one with an $id.
type resource struct {
	root    *jsonv.Node
	base    *url.URL
	anchors map[string]*jsonv.Node
}

type use struct {
	holder *jsonv.Node
	in     *resource
}

type index struct {
	root      *jsonv.Node
	uses      []use
	resources map[string]*resource // by address
}

var noAddress = &url.URL{Scheme: "opvet", Path: "/schema"}

func (x *index) scan(root *jsonv.Node) *resource {
	x.root = root
	return x.visit(root, &resource{root: root, base: noAddress})
}

func (x *index) visit(s *jsonv.Node, in *resource) *resource {
	id, anchor, _ := strings.Cut(s.Get("$id").Str(), "#")
	if id != "" {
		if base, err := in.base.Parse(id); err == nil {
			in = &resource{root: s, base: base}
			if x.resources == nil {
				x.resources = map[string]*resource{}
			}
			x.resources[base.String()] = in
		}
	}
	for _, name := range [...]string{anchor, s.Get("$anchor").Str(), s.Get("$dynamicAnchor").Str()} {
		if name != "" {
			if in.anchors == nil {
				in.anchors = map[string]*jsonv.Node{}
			}
			in.anchors[name] = s
		}
	}
	if s.Get("$ref").Is(jsonv.String) {
		x.uses = append(x.uses, use{s, in})
	}
	for child := range Children(s) {
		x.visit(child.Schema, in)
	}
	return in
}

// resolve returns a reference's target or why it has none, and neither when an unknown part may hold it.
func (x *index) resolve(in *resource, ref string, outer Outer) (target *jsonv.Node, kind Kind, why string) {
	address, fragment, _ := strings.Cut(ref, "#")
	if address != "" {
		u, err := in.base.Parse(address)
		if err != nil || x.resources[u.String()] == nil {
			if x.mayHide("$id") {
				return nil, 0, ""
			}
			return nil, RefExternal, "leaves the document, and is never fetched"
		}
		in, outer = x.resources[u.String()], nil
	}
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	if fragment != "" && fragment[0] != '/' {
		if target = in.anchors[fragment]; target != nil || x.mayHide("$anchor") {
			return target, 0, ""
		}
		return nil, RefDangling, "names no $anchor"
	}
	tokens := jsonv.Tokens(fragment)
	if outer != nil {
		if target, why = outer(tokens); target != nil || why != "" {
			return target, RefDangling, why
		}
	}
	target, why = Follow(in.root, tokens)
	return target, RefDangling, why
}

// mayHide reports whether an unknown part of the schema could define the keyword.
func (x *index) mayHide(keyword string) bool {
	hidden := false
	Walk(x.root, func(s *jsonv.Node) {
		hidden = hidden || s.Open
		for _, m := range s.Members {
			if m.Key == keyword || holding(m.Key, m.Value) != holdsNone {
				hidden = hidden || m.Value.Is(jsonv.Unknown) || m.Value.Open
			}
		}
		for child := range Children(s) {
			hidden = hidden || child.Schema.Is(jsonv.Unknown)
		}
	})
	return hidden
}

// Follow returns the schema at a JSON pointer below from or why there is none,
// and neither when an unknown part may hold it.
func Follow(from *jsonv.Node, tokens []string) (target *jsonv.Node, why string) {
	for _, token := range tokens {
		next := from.At(token)
		switch {
		case from.Is(jsonv.Unknown), next == nil && from.Open:
			return nil, ""
		case next == nil:
			return nil, "resolves to nothing" + Hint(token, from)
		}
		from = next
	}
	switch from.Kind {
	case jsonv.Object, jsonv.Bool:
		return from, ""
	case jsonv.Unknown:
		return nil, ""
	}
	return nil, fmt.Sprintf("points at %s, which is no schema", from)
}

// Bundle returns a self-contained copy of s for a validator: annotations go, and what it refers to moves under $defs.
// dialect is its $schema. Without one it is draft 2020-12, and tuples get that draft's spelling.
func (l Links) Bundle(s *jsonv.Node, dialect string) *jsonv.Node {
	places := map[*jsonv.Node]int{s: 0}
	queue := []*jsonv.Node{s}
	var rewrite func(*jsonv.Node) *jsonv.Node
	rewrite = func(s *jsonv.Node) *jsonv.Node {
		if !s.Is(jsonv.Object) {
			return s
		}
		c := s.Without()
		c.Members = slices.DeleteFunc(c.Members, func(m jsonv.Member) bool { return !Asserts(m.Key) && m.Key != "$dynamicAnchor" })
		c = Map(c, rewrite)
		if target := l[s]; target != nil {
			if _, ok := places[target]; !ok {
				places[target] = len(queue)
				queue = append(queue, target)
			}
			c.Set("$ref", jsonv.NewString("#/$defs/"+strconv.Itoa(places[target])))
		}
		if tuple, rest := Tuple(c); dialect == "" && c.Get("items").Is(jsonv.Array) {
			c = c.Without("items", "additionalItems")
			c.Set("prefixItems", jsonv.NewArray(tuple...))
			if rest != nil {
				c.Set("items", rest)
			}
		}
		return c
	}
	defs := jsonv.NewObject()
	for i := 0; i < len(queue); i++ {
		defs.Members = append(defs.Members, jsonv.Member{Key: strconv.Itoa(i), Value: rewrite(queue[i])})
	}
	bundle := jsonv.NewObject(jsonv.Member{Key: "$defs", Value: defs}, jsonv.Member{Key: "$ref", Value: jsonv.NewString("#/$defs/0")})
	if dialect != "" {
		bundle.Set("$schema", jsonv.NewString(dialect))
	}
	return bundle
}

// Tuple returns the schemas of an array's first items and of the rest, in any draft's spelling.
func Tuple(s *jsonv.Node) (first []*jsonv.Node, rest *jsonv.Node) {
	if items := s.Get("items"); items.Is(jsonv.Array) {
		return items.Items, s.Get("additionalItems")
	}
	return s.Get("prefixItems").Elems(), s.Get("items")
}
