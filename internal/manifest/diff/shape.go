package diff

import (
	"math/big"
	"slices"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
	"github.com/opvet/opvet/internal/json/validate"
)

// all is a list of schemas that must all hold. The empty one allows anything.
type all []*jsonv.Node

// distinct drops repeats, which would otherwise multiply at each level of a recursive allOf.
func (a all) distinct() all {
	if len(a) < 2 {
		return a
	}
	seen := make(map[*jsonv.Node]bool, len(a))
	return slices.DeleteFunc(slices.Clone(a), func(s *jsonv.Node) bool {
		repeat := seen[s]
		seen[s] = true
		return repeat
	})
}

// shape is one alternative of a schema once its references, allOf, anyOf, oneOf and list of types are
// multiplied out, which is what makes the spellings of one schema alike.
type shape struct {
	kind  jsonv.Kind
	parts all    // only their other keywords count
	via   string // the $ref that it came through, which helps to pair it
}

// maxShapes bounds the multiplying out.
const maxShapes = 1024

var kinds = []jsonv.Kind{jsonv.Null, jsonv.Bool, jsonv.Number, jsonv.String, jsonv.Array, jsonv.Object}

// expansion is a schema as a list of shapes.
type expansion struct {
	links  *schema.Links
	shapes []shape
	opaque bool     // it could not be multiplied out
	hidden []string // the keywords that are not statically known
	oneOfs all      // those with a oneOf whose branches may overlap, and which is therefore no plain union
	steps  int
}

func expand(links *schema.Links, schemas all) *expansion {
	e := &expansion{links: links}
	for _, kind := range kinds {
		e.shapes = append(e.shapes, shape{kind: kind})
	}
	for _, s := range schemas {
		e.shapes = e.narrow(e.shapes, s, 0)
	}
	e.hidden = slices.Compact(slices.Sorted(slices.Values(e.hidden)))
	return e
}

// narrow returns the shapes of the values that have one of the given shapes and that s allows too.
func (e *expansion) narrow(shapes []shape, s *jsonv.Node, depth int) []shape {
	if e.steps++; depth > jsonv.MaxDepth || len(shapes) > maxShapes || e.steps > 64*maxShapes || s.Is(jsonv.Unknown) {
		e.opaque = true
	}
	if e.opaque || s.IsFalse() {
		return nil
	}
	if !s.Is(jsonv.Object) {
		return shapes
	}
	e.noteHidden(s)
	var kept []shape
	for _, sh := range shapes {
		if allowsKind(s, sh.kind) {
			if !slices.Contains(sh.parts, s) {
				sh.parts = append(slices.Clip(sh.parts), s)
			}
			if sh.via == "" {
				sh.via = s.Get("$ref").Str()
			}
			kept = append(kept, sh)
		}
	}
	if s.Get("$ref") != nil {
		e.opaque = e.opaque || e.links.Target(s) == nil
		kept = e.narrow(kept, e.links.Target(s), depth+1)
	}
	for _, sub := range s.Get("allOf").Elems() {
		kept = e.narrow(kept, sub, depth+1)
	}
	for _, keyword := range [...]string{"anyOf", "oneOf"} {
		if branches := s.Get(keyword); branches.Is(jsonv.Array) {
			var union []shape
			overlap := false
			for _, branch := range branches.Items {
				more := e.narrow(kept, branch, depth+1)
				overlap = overlap || keyword == "oneOf" && slices.ContainsFunc(more, func(sh shape) bool { return overlaps(sh, e.links, union, e.links) })
				union = append(union, more...)
			}
			if kept = union; overlap {
				e.oneOfs = append(e.oneOfs, s)
			}
		}
	}
	return kept
}

func (e *expansion) noteHidden(s *jsonv.Node) {
	if s.Open {
		e.hidden = append(e.hidden, "other keywords")
	}
	for _, m := range s.Members {
		if schema.Asserts(m.Key) && (m.Maybe || m.Value.Open || m.Value.Is(jsonv.Unknown)) {
			e.hidden = append(e.hidden, m.Key)
		}
	}
}

func allowsKind(s *jsonv.Node, kind jsonv.Kind) bool {
	types := schema.Types(s)
	if len(types) > 0 && !slices.Contains(types, kind.String()) && (kind != jsonv.Number || !slices.Contains(types, "integer")) {
		return false
	}
	values, listed := ownValues(s)
	return !listed || slices.ContainsFunc(values, func(v *jsonv.Node) bool { return v.Kind == kind })
}

func ownValues(s *jsonv.Node) (values all, listed bool) {
	if c := s.Get("const"); c.Known() {
		return all{c}, true
	}
	return s.Get("enum").Elems(), s.Get("enum").Known()
}

// each returns a keyword's value in every part that has it.
func (sh shape) each(keyword string) all {
	var values all
	for _, part := range sh.parts {
		if v := part.Get(keyword); v != nil {
			values = append(values, v)
		}
	}
	return values
}

// candidates lists the values of a shape that has only a few. Its other keywords may refuse some of them.
func (sh shape) candidates() (values all, finite bool) {
	for _, part := range sh.parts {
		if own, listed := ownValues(part); listed {
			return slices.DeleteFunc(slices.Clone(own), func(v *jsonv.Node) bool { return v.Kind != sh.kind }), true
		}
	}
	switch sh.kind {
	case jsonv.Null:
		return all{{Kind: jsonv.Null}}, true
	case jsonv.Bool:
		return all{jsonv.NewBool(false), jsonv.NewBool(true)}, true
	}
	return nil, false
}

// acceptor returns a test of whether a value has one of the shapes. It asks the real validator.
func acceptor(links *schema.Links, shapes []shape) func(*jsonv.Node) answer {
	compiled := make([]*validate.Schema, len(shapes))
	return func(v *jsonv.Node) answer {
		result := no
		for i, sh := range shapes {
			if sh.kind != v.Kind {
				continue
			}
			if compiled[i] == nil {
				own := jsonv.NewArray(jsonv.NewBool(true))
				for _, part := range sh.parts {
					own.Items = append(own.Items, part.Without("$ref", "allOf", "anyOf", "oneOf"))
				}
				compiled[i], _ = validate.CompileValue(links.Bundle(jsonv.NewObject(jsonv.Member{Key: "allOf", Value: own}), "").Value(), "")
			}
			if compiled[i] == nil {
				result = maybe
			} else if compiled[i].Check(v.Value()) == nil {
				return yes
			}
		}
		return result
	}
}

// required returns the names that an object must have.
func (sh shape) required() map[string]bool {
	names := map[string]bool{}
	for _, list := range sh.each("required") {
		for _, name := range list.Strings() {
			names[name] = true
		}
	}
	return names
}

// properties returns the schemas that an object declares, by name.
func (sh shape) properties() map[string]all {
	declared := map[string]all{}
	for _, properties := range sh.each("properties") {
		for _, m := range properties.Members {
			declared[m.Key] = append(declared[m.Key], m.Value)
		}
	}
	for _, part := range sh.parts { // to each part, the names that only the others declare are additional
		if rest := part.Get("additionalProperties"); rest != nil && len(sh.parts) > 1 && part.Get("patternProperties") == nil {
			for name := range declared {
				if part.At("properties", name) == nil {
					declared[name] = append(declared[name], rest)
				}
			}
		}
	}
	return declared
}

// item returns the schemas of an array's item at an index, and how many leading items have their own.
func (sh shape) item(index int) (schemas all, leading int) {
	for _, part := range sh.parts {
		first, rest := schema.Tuple(part)
		if leading = max(leading, len(first)); index < len(first) {
			schemas = append(schemas, first[index])
		} else if rest != nil {
			schemas = append(schemas, rest)
		}
	}
	return schemas, leading
}

func (sh shape) integer() bool {
	return slices.ContainsFunc(sh.parts, func(part *jsonv.Node) bool {
		types := schema.Types(part)
		return slices.Contains(types, "integer") && !slices.Contains(types, "number")
	})
}

// limit is the tightest bound on one side. An upper one is negated, so that greater is always tighter.
type limit struct {
	value     *big.Rat // nil if there is none
	exclusive bool
	text      string
}

func (a limit) compare(b limit) int {
	switch {
	case a.value == nil && b.value == nil:
		return 0
	case a.value == nil:
		return -1
	case b.value == nil:
		return 1
	case a.value.Cmp(b.value) != 0 || a.exclusive == b.exclusive:
		return a.value.Cmp(b.value)
	case a.exclusive:
		return 1
	}
	return -1
}

// limit reads a keyword such as minLength or maximum, together with its exclusive form.
func (sh shape) limit(keyword string, whole bool) limit {
	tightest := limit{text: "none"}
	lower := keyword[:3] == "min"
	if lower && sh.kind != jsonv.Number {
		tightest.value = new(big.Rat)
	}
	for _, part := range sh.parts {
		exclusive := part.Get("exclusiveM" + keyword[1:])
		for _, n := range [...]*jsonv.Node{part.Get(keyword), exclusive} {
			l := limit{value: n.Rat(), exclusive: n == exclusive || exclusive.IsTrue()} // true is draft 4's spelling
			if l.value == nil {
				continue
			}
			if l.text = n.String(); l.exclusive {
				l.text += " (exclusive)"
			}
			if !lower {
				l.value.Neg(l.value)
			}
			if whole && (l.exclusive || !l.value.IsInt()) {
				floor := new(big.Int).Div(l.value.Num(), l.value.Denom())
				l.value, l.exclusive = new(big.Rat).SetInt(floor.Add(floor, big.NewInt(1))), false
			}
			if l.compare(tightest) > 0 {
				tightest = l
			}
		}
	}
	return tightest
}

// overlaps reports whether a value might have both the shape and one of the others.
func overlaps(sh shape, links *schema.Links, others []shape, otherLinks *schema.Links) bool {
	return slices.ContainsFunc(others, func(other shape) bool { return !disjoint(sh, links, other, otherLinks) })
}

// disjoint proves that no value has both shapes: by their kinds, their values, or a property that either requires.
func disjoint(a shape, aLinks *schema.Links, b shape, bLinks *schema.Links) bool {
	if a.kind != b.kind {
		return true
	}
	apart := func(x, y all) bool {
		return len(x) > 0 && len(y) > 0 && !slices.ContainsFunc(x, func(v *jsonv.Node) bool {
			return slices.ContainsFunc(y, func(w *jsonv.Node) bool { return jsonv.Equal(v, w) })
		})
	}
	x, _ := a.candidates()
	if y, _ := b.candidates(); apart(x, y) {
		return true
	}
	if a.kind != jsonv.Object {
		return false
	}
	for _, list := range append(a.each("required"), b.each("required")...) {
		for _, name := range list.Strings() {
			if a.forbids(name) || b.forbids(name) || apart(a.tag(aLinks, name), b.tag(bLinks, name)) {
				return true
			}
		}
	}
	return false
}

// forbids reports whether an object is closed to a property.
func (sh shape) forbids(name string) bool {
	return slices.ContainsFunc(sh.parts, func(part *jsonv.Node) bool {
		properties := part.Get("properties")
		return part.Get("additionalProperties").IsFalse() && part.Get("patternProperties") == nil &&
			properties.Get(name) == nil && (properties == nil || properties.Is(jsonv.Object) && !properties.Open)
	})
}

// tag returns the values that an object's property is limited to, or nil.
func (sh shape) tag(links *schema.Links, name string) all {
	for _, part := range sh.parts {
		for s := part.At("properties", name); s != nil; s = links.Target(s) {
			if values, listed := ownValues(s); listed {
				return values
			}
		}
	}
	return nil
}
