package schema

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// Links holds what the references of some schemas refer to. The zero value has none.
type Links struct {
	targets   map[*jsonv.Node]*jsonv.Node // by the schema that has the $ref
	dynamic   map[*jsonv.Node]dynamicLink // by the schema that has the $dynamicRef or $recursiveRef
	resources map[*jsonv.Node]*resource   // the one that each subschema lies in, for schemas with dynamic anchors
}

// dynamicLink is a reference that the outermost resource with the same dynamic anchor takes over.
type dynamicLink struct {
	target *jsonv.Node
	anchor string // "" if nothing can take it over
}

// recursiveAnchor stands for $recursiveAnchor among the dynamic anchors. No real name has a #.
const recursiveAnchor = "#"

// Target returns the schema that the $ref of s refers to, or nil.
func (l *Links) Target(s *jsonv.Node) *jsonv.Node { return l.targets[s] }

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
func (l *Links) Link(root *jsonv.Node, outer Outer) []Fault {
	var x index
	x.scan(root)
	if l.targets == nil {
		*l = Links{map[*jsonv.Node]*jsonv.Node{}, map[*jsonv.Node]dynamicLink{}, map[*jsonv.Node]*resource{}}
	}
	var faults []Fault
	for _, use := range x.uses {
		ref := use.holder.Get(use.keyword)
		switch target, kind, why := x.resolve(use.in, ref.Text, outer); {
		case why != "":
			faults = append(faults, Fault{Kind: kind, Node: ref, Message: fmt.Sprintf("%s %q %s", use.keyword, ref.Text, why)})
		case target == nil:
		case use.keyword == "$ref":
			l.targets[use.holder] = target
		default:
			l.dynamic[use.holder] = dynamicLink{target, anchorOf(use.keyword, ref.Text, target)}
		}
	}
	if x.anchored {
		located := index{within: l.resources}
		located.scan(root)
	}
	return faults
}

// anchorOf returns the dynamic anchor that a reference names, if its first target has it.
func anchorOf(keyword, ref string, target *jsonv.Node) string {
	if keyword == "$recursiveRef" && target.Get("$recursiveAnchor").IsTrue() {
		return recursiveAnchor
	}
	if _, name, _ := strings.Cut(ref, "#"); keyword == "$dynamicRef" && target.Get("$dynamicAnchor").Str() == name {
		return name
	}
	return ""
}

// Loops returns a fault, without its Path, for each ring of references that never reaches a schema.
func (l *Links) Loops() []Fault {
	next := l.targets
	var faults []Fault
	reachedFrom := make(map[*jsonv.Node]*jsonv.Node, len(next))
	for start := range next {
		s := start
		for ; next[s] != nil && reachedFrom[s] == nil; s = next[s] {
			reachedFrom[s] = start
		}
		if reachedFrom[s] != start {
			continue
		}
		ref := s.Get("$ref") // the least one stands for the ring, wherever the search entered it
		for t := next[s]; t != s; t = next[t] {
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
	dynamic []jsonv.Member // its dynamic anchors
}

type use struct {
	holder  *jsonv.Node
	keyword string
	in      *resource
}

type index struct {
	root      *jsonv.Node
	uses      []use
	resources map[string]*resource      // by address
	anchored  bool                      // some schema has a dynamic anchor
	legacy    bool                      // the root declares a draft that ignores the keywords beside a $ref
	within    map[*jsonv.Node]*resource // if not nil, it gets the resource of each subschema
}

var noAddress = &url.URL{Scheme: "opvet", Path: "/schema"}

func (x *index) scan(root *jsonv.Node) *resource {
	x.root, x.legacy = root, ignoresSiblings(root, false)
	return x.visit(root, &resource{root: root, base: noAddress})
}

func (x *index) visit(s *jsonv.Node, in *resource) *resource {
	id, anchor, _ := strings.Cut(s.Get("$id").Str(), "#")
	if x.legacy && s.Get("$ref") != nil {
		id, anchor = "", ""
	}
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
	if x.within != nil {
		x.within[s] = in
	}
	for _, m := range s.Fields() {
		switch {
		case (m.Key == "$ref" || m.Key == "$dynamicRef" || m.Key == "$recursiveRef") && m.Value.Is(jsonv.String):
			x.uses = append(x.uses, use{s, m.Key, in})
		case m.Key == "$dynamicAnchor" && m.Value.Str() != "":
			x.anchored, in.dynamic = true, append(in.dynamic, jsonv.Member{Key: m.Value.Text, Value: s})
		case m.Key == "$recursiveAnchor" && m.Value.IsTrue():
			x.anchored, in.dynamic = true, append(in.dynamic, jsonv.Member{Key: recursiveAnchor, Value: s})
		}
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

// Tuple returns the schemas of an array's first items and of the rest, in any draft's spelling.
func Tuple(s *jsonv.Node) (first []*jsonv.Node, rest *jsonv.Node) {
	if items := s.Get("items"); items.Is(jsonv.Array) {
		return items.Items, s.Get("additionalItems")
	}
	return s.Get("prefixItems").Elems(), s.Get("items")
}

// ignoresSiblings reports whether s is in draft 7 or an earlier one. inherited is the answer for its parent.
func ignoresSiblings(s *jsonv.Node, inherited bool) bool {
	if declared := s.Get("$schema"); declared.Is(jsonv.String) {
		return strings.Contains(declared.Text, "json-schema.org/draft-0")
	}
	return inherited
}

// DropIgnored removes from s, in place, the assertions beside a $ref wherever its draft ignores them.
// draft7 says whether a schema without $schema is in draft 7. Call it once all references are linked.
func DropIgnored(s *jsonv.Node, draft7 bool) {
	draft7 = ignoresSiblings(s, draft7)
	for child := range Children(s) {
		DropIgnored(child.Schema, draft7)
	}
	if draft7 && s.Get("$ref") != nil {
		s.Members = slices.DeleteFunc(s.Members, func(m jsonv.Member) bool { return m.Key != "$ref" && Asserts(m.Key) })
	}
}
