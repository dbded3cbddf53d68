package compat

import (
	"slices"
	"strconv"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
	"github.com/opvet/opvet/internal/json/validate"
)

// all is a list of schemas that must all hold. The empty one allows anything.
type all []*jsonv.Node

// document is one side of a comparison, with what has been worked out about its schemas.
type document struct {
	links      *schema.Links
	ids        map[*jsonv.Node]int
	expansions map[string]*expansion
	members    map[*jsonv.Node]map[string]*jsonv.Member
	patterns   map[string]*validate.Pattern // nil for one that does not compile
}

func newDocument(links *schema.Links) *document {
	return &document{links, map[*jsonv.Node]int{}, map[string]*expansion{}, map[*jsonv.Node]map[string]*jsonv.Member{}, map[string]*validate.Pattern{}}
}

// resolve replaces each schema that is only a reference by its target, and drops repeats.
func (d *document) resolve(schemas all) all {
	var resolved all
	for _, s := range schemas {
		saysMore := func(m jsonv.Member) bool { return m.Key != "$ref" && compared(m.Key) }
		for hops := 0; hops < jsonv.MaxDepth && d.links.Target(s) != nil && !s.Open && !slices.ContainsFunc(s.Members, saysMore); hops++ {
			s = d.links.Target(s)
		}
		if !s.IsTrue() && !slices.Contains(resolved, s) {
			resolved = append(resolved, s)
		}
	}
	return resolved
}

// compared reports whether a keyword says which values are meant.
func compared(keyword string) bool { return keyword == "format" || schema.Asserts(keyword) }

// key identifies a list of schemas, whatever its order.
func (d *document) key(schemas all) string {
	var ids []int
	for _, s := range schemas {
		if d.ids[s] == 0 {
			d.ids[s] = len(d.ids) + 1
		}
		ids = append(ids, d.ids[s])
	}
	var key []byte
	for _, id := range slices.Sorted(slices.Values(ids)) {
		key = append(strconv.AppendInt(key, int64(id), 36), ' ')
	}
	return string(key)
}

// member is [jsonv.Node.Member] in constant time.
func (d *document) member(object *jsonv.Node, key string) *jsonv.Member {
	if len(object.Fields()) < 16 {
		return object.Member(key)
	}
	if d.members[object] == nil {
		d.members[object] = map[string]*jsonv.Member{}
		for i, m := range object.Members {
			d.members[object][m.Key] = &object.Members[i]
		}
	}
	return d.members[object][key]
}

func (d *document) matches(pattern, name string) answer {
	if _, known := d.patterns[pattern]; !known {
		d.patterns[pattern], _ = validate.CompilePattern(pattern)
	}
	if d.patterns[pattern] == nil {
		return maybe
	}
	switch matched, err := d.patterns[pattern].Match(name); {
	case err != nil:
		d.patterns[pattern] = nil // it is too slow to ask again
		return maybe
	case matched:
		return yes
	}
	return no
}

// bundle returns a self-contained schema that demands all of the given ones.
func (d *document) bundle(schemas all) *jsonv.Node {
	return d.links.Bundle(jsonv.NewObject(jsonv.Member{Key: "allOf", Value: jsonv.NewArray(append(all{jsonv.NewBool(true)}, schemas...)...)}), "")
}

// validator returns a test of values against some schemas, which compiles them on first use.
// If exact is set, it answers maybe for schemas that are partly unknown; otherwise it ignores those parts.
func (d *document) validator(schemas all, exact bool) func(*jsonv.Node) answer {
	var compiled *validate.Schema
	tried := false
	return func(v *jsonv.Node) answer {
		if !tried {
			if bundle := d.bundle(schemas); !exact || bundle.Known() {
				compiled, _ = validate.CompileValue(bundle.Value(), "")
			}
			tried = true
		}
		if compiled == nil {
			return maybe
		}
		switch faults := compiled.Check(v.Value()); {
		case faults == nil:
			return yes
		case faults.Refused():
			compiled = nil // it is too slow to ask again
			return maybe
		}
		return no
	}
}

// inPlace returns the given schemas and all that apply to the same value through references, allOf and the keywords.
func (d *document) inPlace(schemas all, keywords ...string) all {
	var found all
	seen := map[*jsonv.Node]bool{}
	for queue := slices.Clone(schemas); len(queue) > 0; queue = queue[1:] {
		if s := queue[0]; s.Is(jsonv.Object) && !seen[s] {
			seen[s], found, queue = true, append(found, s), append(queue, d.links.Target(s))
			for child := range schema.Children(s) {
				if child.Keyword == "allOf" || slices.Contains(keywords, child.Keyword) {
					queue = append(queue, child.Schema)
				}
			}
		}
	}
	return found
}

var (
	unionKeywords       = []string{"anyOf", "oneOf"}
	conditionalKeywords = []string{"not", "if", "then", "else", "dependentSchemas", "dependencies"}
	inPlaceKeywords     = slices.Concat(unionKeywords, conditionalKeywords)
	kinds               = []jsonv.Kind{jsonv.Null, jsonv.Bool, jsonv.Number, jsonv.String, jsonv.Array, jsonv.Object}
)

// maxShapes bounds the multiplying out of unions.
const maxShapes = 1024

// expansion is a schema as a list of shapes.
type expansion struct {
	*document
	schemas all
	shapes  []*shape
	// flat says that unions are not multiplied out, but stay as conditions on one shape of each kind.
	flat    bool
	tooMany bool     // it could not be multiplied out
	unknown bool     // a whole subschema is not statically known
	hidden  []string // the keywords that are not statically known
	// overlaps holds, for each oneOf that is no plain union, the pairs of branches that one value may match.
	overlaps map[*jsonv.Node][][2]int
	steps    int

	allows, surelyAllows func(*jsonv.Node) answer
}

func (d *document) expand(schemas all, flat bool) *expansion {
	key := d.key(schemas) + strconv.FormatBool(flat)
	if e := d.expansions[key]; e != nil {
		return e
	}
	e := &expansion{document: d, schemas: schemas, flat: flat, overlaps: map[*jsonv.Node][][2]int{},
		allows: d.validator(schemas, false), surelyAllows: d.validator(schemas, true)}
	for _, kind := range kinds {
		e.shapes = append(e.shapes, &shape{of: e, kind: kind})
	}
	for _, s := range schemas {
		e.shapes = e.narrow(e.shapes, s, 0)
	}
	e.hidden = slices.Compact(slices.Sorted(slices.Values(e.hidden)))
	d.expansions[key] = e
	return e
}

// narrow returns the shapes of the values that have one of the given shapes and that s allows too.
func (e *expansion) narrow(shapes []*shape, s *jsonv.Node, depth int) []*shape {
	if e.steps++; depth > jsonv.MaxDepth || len(shapes) > maxShapes || e.steps > 64*maxShapes {
		e.tooMany = true
	}
	if e.unknown = e.unknown || s == nil || s.Is(jsonv.Unknown); e.tooMany || s.IsFalse() {
		return nil
	}
	if !s.Is(jsonv.Object) {
		return shapes
	}
	e.noteHidden(s)
	var kept []*shape
	allowed := kindsOf(s)
	for _, sh := range shapes {
		if allowed[sh.kind] {
			kept = append(kept, sh.with(s))
		}
	}
	if s.Get("$ref") != nil {
		kept = e.narrow(kept, e.links.Target(s), depth+1)
	}
	for _, sub := range s.Get("allOf").Elems() {
		kept = e.narrow(kept, sub, depth+1)
	}
	for _, keyword := range unionKeywords {
		if branches := s.Get(keyword); !branches.Is(jsonv.Array) || e.flat {
			continue
		} else if enum := asEnum(branches.Items); enum != nil {
			kept = e.narrow(kept, enum, depth+1)
		} else {
			kept = e.distribute(kept, s, keyword, depth)
		}
	}
	return kept
}

// distribute narrows the shapes by each branch of a union in turn.
func (e *expansion) distribute(shapes []*shape, s *jsonv.Node, keyword string, depth int) []*shape {
	var union []*shape
	var byBranch [][]*shape
	for i, branch := range s.Get(keyword).Items {
		more := e.narrow(shapes, branch, depth+1)
		if union = append(union, more...); len(union) > maxShapes {
			e.tooMany = true
			return nil
		}
		for j, earlier := range byBranch {
			if slices.ContainsFunc(more, func(sh *shape) bool { return len(sh.overlapping(earlier)) > 0 }) {
				e.overlaps[s] = append(e.overlaps[s], [2]int{j, i})
			}
		}
		if keyword == "oneOf" {
			byBranch = append(byBranch, more)
		}
	}
	return union
}

// asEnum returns the enum that a union of different constants stands for, or nil for any other union.
func asEnum(branches all) *jsonv.Node {
	var values Values
	for _, branch := range branches {
		value := branch.Get("const")
		if !value.Known() || branch.Open || slices.ContainsFunc(branch.Members, func(m jsonv.Member) bool {
			return m.Key != "const" && compared(m.Key) && (m.Key != "type" || !schema.HasType(value, m.Value.Str()))
		}) {
			return nil
		}
		values = append(values, value)
	}
	if len(setOf(values)) < len(values) {
		return nil
	}
	return jsonv.NewObject(jsonv.Member{Key: "enum", Value: jsonv.NewArray(values...)})
}

func (e *expansion) noteHidden(s *jsonv.Node) {
	if s.Open {
		e.hidden = append(e.hidden, "other keywords")
	}
	for _, m := range s.Members {
		switch {
		case !schema.Asserts(m.Key):
		case m.Key == "enum" && m.Value.Open: // its values are compared nowhere else
			e.hidden = append(e.hidden, "enum beyond "+string(m.Value.Compact()))
		case m.Maybe || m.Value.Open || m.Value.Is(jsonv.Unknown):
			e.hidden = append(e.hidden, m.Key)
		}
	}
}

// kindsOf says which kinds of value the type, enum and const of a schema allow.
func kindsOf(s *jsonv.Node) (allowed [jsonv.Object + 1]bool) {
	values, listed := ownValues(s)
	for _, v := range values {
		allowed[v.Kind] = true
	}
	types := schema.Types(s)
	for _, kind := range kinds {
		typed := len(types) == 0 || slices.Contains(types, kind.String()) || kind == jsonv.Number && slices.Contains(types, "integer")
		allowed[kind] = typed && (allowed[kind] || !listed)
	}
	return allowed
}

func (e *expansion) ofKind(kind jsonv.Kind) []*shape {
	return slices.DeleteFunc(slices.Clone(e.shapes), func(sh *shape) bool { return sh.kind != kind })
}
