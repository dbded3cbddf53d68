package compat

import (
	"cmp"
	"slices"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// objectInfo is what the parts of an object's shape say of its properties. The lists are sorted.
type objectInfo struct {
	declared, required, patterns []string
	tags                         map[string]*listing
}

func sorted(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

func among(sortedNames []string, name string) bool {
	_, found := slices.BinarySearch(sortedNames, name)
	return found
}

func keysOf(objects ...*jsonv.Node) []string {
	var keys []string
	for _, object := range objects {
		for _, m := range object.Fields() {
			keys = append(keys, m.Key)
		}
	}
	return keys
}

func (sh *shape) info() *objectInfo {
	if sh.object == nil {
		sh.object = &objectInfo{tags: map[string]*listing{}}
		if sh.kind == jsonv.Object {
			var required []string
			for _, list := range sh.each("required") {
				required = append(required, list.Strings()...)
			}
			sh.object.declared, sh.object.required = sorted(keysOf(sh.each("properties")...)), sorted(required)
			sh.object.patterns = sorted(keysOf(sh.each("patternProperties")...))
		}
	}
	return sh.object
}

// own returns the schemas that the keywords of one part apply to a property.
func (sh *shape) own(part *jsonv.Node, name string) all {
	var schemas all
	if m := sh.of.member(part.Get("properties"), name); m != nil {
		schemas = append(schemas, m.Value)
	}
	for _, m := range part.Get("patternProperties").Fields() {
		switch sh.of.matches(m.Key, name) {
		case yes:
			schemas = append(schemas, m.Value)
		case maybe:
			schemas = append(schemas, &jsonv.Node{})
		case no:
		}
	}
	if schemas == nil {
		return present(part.Get("additionalProperties"))
	}
	return schemas
}

// property returns the schemas of a property. With conditionally, unevaluatedProperties is taken not to
// apply if a conditional subschema or another branch below it declares the property.
func (sh *shape) property(name string, conditionally bool) all {
	var schemas all
	for _, part := range sh.parts {
		schemas = append(schemas, sh.own(part, name)...)
	}
	declares := func(s *jsonv.Node) bool { return s.At("properties", name) != nil }
	return append(schemas, sh.unevaluated("unevaluatedProperties", func(part *jsonv.Node) bool {
		return sh.own(part, name) != nil || conditionally && slices.ContainsFunc(sh.of.inPlace(all{part}, inPlaceKeywords...), declares)
	})...)
}

// rest returns the schemas of the undeclared properties that match a pattern, or with "" none.
func (sh *shape) rest(pattern string) all {
	own := func(part *jsonv.Node) all {
		if s := part.At("patternProperties", pattern); s != nil && pattern != "" {
			return all{s}
		}
		return present(part.Get("additionalProperties"))
	}
	var schemas all
	for _, part := range sh.parts {
		schemas = append(schemas, own(part)...)
	}
	return append(schemas, sh.unevaluated("unevaluatedProperties", func(part *jsonv.Node) bool { return own(part) != nil })...)
}

func closed(schemas all) bool { return slices.ContainsFunc(schemas, (*jsonv.Node).IsFalse) }

// forbids reports whether an object is closed to a property.
func (sh *shape) forbids(name string) bool {
	return slices.ContainsFunc(sh.parts, func(part *jsonv.Node) bool {
		properties := part.Get("properties")
		return closed(sh.own(part, name)) && (properties == nil || properties.Is(jsonv.Object) && !properties.Open)
	})
}

// tag returns the values that a property is limited to.
func (sh *shape) tag(name string) *listing {
	tags := sh.info().tags
	if tags[name] == nil {
		tags[name] = sh.of.listed(sh.property(name, true), true)
	}
	return tags[name]
}

// conditional reports whether the source declares a property on some paths only.
func (sh *shape) conditional(name string) bool {
	return slices.ContainsFunc(sh.each("properties"), func(properties *jsonv.Node) bool {
		m := sh.of.member(properties, name)
		return m != nil && m.Maybe && !m.Value.Open
	})
}

// onlyRequired returns the required list of a schema that says nothing else, or nil.
func onlyRequired(s *jsonv.Node) *jsonv.Node {
	if len(s.Fields()) != 1 {
		return nil
	}
	return s.Get("required")
}

// dependencies returns the pairs of properties in which the first demands the second, and the schemas
// that a property demands, each as a dependentSchemas of its own.
func (sh *shape) dependencies() (pairs [][2]string, schemas all) {
	for _, object := range slices.Concat(sh.each("dependentRequired"), sh.each("dependentSchemas"), sh.each("dependencies")) {
		for _, m := range object.Members {
			names := cmp.Or(onlyRequired(m.Value), m.Value)
			for _, name := range names.Strings() {
				if name != m.Key {
					pairs = append(pairs, [2]string{m.Key, name})
				}
			}
			if !names.Is(jsonv.Array) {
				schemas = append(schemas, jsonv.NewObject(jsonv.Member{Key: "dependentSchemas", Value: jsonv.NewObject(m)}))
			}
		}
	}
	return pairs, schemas
}

// namesIn returns the properties that some schemas declare, and all that they mention in any way.
func namesIn(schemas all) (declared, mentioned []string) {
	for _, s := range schemas {
		declared = append(declared, keysOf(s.Get("properties"))...)
		mentioned = append(mentioned, s.Get("required").Strings()...)
		for _, m := range slices.Concat(s.Get("dependentRequired").Fields(), s.Get("dependentSchemas").Fields(), s.Get("dependencies").Fields()) {
			mentioned = append(append(mentioned, m.Key), m.Value.Strings()...)
		}
	}
	return sorted(declared), sorted(append(mentioned, declared...))
}

// names is namesIn for the parts of some shapes and for the conditions that they hold.
// What a not declares is mentioned, but evaluates nothing.
func (sh *shape) names(siblings []*shape) (evaluated, mentioned []string) {
	parts, conditions := slices.Clone(sh.parts), all{}
	for _, sibling := range siblings {
		parts = append(parts, sibling.parts...)
	}
	var negated all
	for _, part := range parts {
		_, dependent := (&shape{parts: all{part}}).dependencies()
		conditions, negated = append(append(conditions, dependent...), part.Get("if"), part.Get("then"), part.Get("else")), append(negated, part.Get("not"))
		if sh.of.flat {
			conditions = slices.Concat(conditions, part.Get("anyOf").Elems(), part.Get("oneOf").Elems())
		}
	}
	conditions = sh.of.inPlace(conditions, inPlaceKeywords...)
	outside := slices.DeleteFunc(slices.Clone(parts), func(part *jsonv.Node) bool { return slices.Contains(sh.parts, part) })
	evaluated, _ = namesIn(slices.Concat(outside, conditions))
	_, mentioned = namesIn(slices.Concat(parts, conditions, sh.of.inPlace(negated, inPlaceKeywords...)))
	return evaluated, mentioned
}

// object compares two objects. It returns a test of whether nobody sends a property.
func (n *node) object(old, cur *shape, siblings []*shape) (unused func(name string) bool) {
	n.limits(old, cur, "minProperties", "maxProperties")
	n.undeclared(old, cur)

	sent, accepted := orient(n.mode, old, cur)
	sentEvaluated, mentioned := sent.names(siblings)
	acceptedEvaluated, _ := accepted.names(accepted.overlapping(accepted.of.shapes))
	isMap := slices.ContainsFunc(sent.of.resolve(sent.rest("")), func(s *jsonv.Node) bool { return len(s.Members) > 0 })
	unused = func(name string) bool {
		return sent.forbids(name) || !n.strict && !isMap && !among(mentioned, name) &&
			!slices.ContainsFunc(sent.info().patterns, func(pattern string) bool { return sent.of.matches(pattern, name) != no })
	}
	for _, name := range sorted(slices.Concat(mentioned, accepted.info().declared, accepted.info().required)) {
		conditionally := among(sentEvaluated, name)
		a, b := orient(n.mode, sent.property(name, conditionally), accepted.property(name, conditionally && among(acceptedEvaluated, name)))
		n.property(old, cur, name, a, b, unused(name))
	}
	n.dependencies(old, cur, unused)
	n.conditions(old, cur, []string{"propertyNames"}, func(condition *jsonv.Node) bool {
		allows := accepted.of.validator(all{condition.Get("propertyNames")}, true)
		return closed(sent.rest("")) && sent.info().patterns == nil &&
			!slices.ContainsFunc(mentioned, func(name string) bool { return allows(jsonv.NewString(name)) != yes })
	}, func(sent, accepted *jsonv.Node) []*node {
		return []*node{n.within(sent.Get("propertyNames"), accepted.Get("propertyNames"))}
	})
	return unused
}

// property compares one property, whose schemas are a before and b after.
func (n *node) property(old, cur *shape, name string, a, b all, unused bool) {
	where := Member(name)
	was, is := among(old.info().declared, name), among(cur.info().declared, name)
	needed, needs := among(old.info().required, name), among(cur.info().required, name)
	switch {
	case was && !is && !n.strict:
		n.note(where, alters, "removed")
		return
	case is && !was && !n.strict:
		if needs && !needed {
			n.note(where, narrows, "added, and required")
		} else {
			n.note(where, harmless, "added")
		}
		// A reader of a result skips what it does not know, even if its schema was closed.
		if n.dir == Input && !unused || n.dir == Output && len(old.of.resolve(a)) > 0 && !closed(a) {
			n.descend(where, a, b, true)
		}
		needs = needs && needed
	case was || is || !unused:
		if cur.conditional(name) && !old.conditional(name) {
			n.note(where, unclear, "now exists only under some conditions")
		}
		n.descend(where, a, b, needed || needs && n.dir == Output)
	}
	if needs && !needed {
		n.note(where, narrows, "is now required")
	} else if needed && !needs {
		n.note(where, widens, "is no longer required")
	}
}

// undeclared compares what the objects say of the properties that neither declares.
func (n *node) undeclared(old, cur *shape) {
	if a, b := old.rest(""), cur.rest(""); closed(b) && !closed(a) {
		n.note("", narrows, "no longer allows other properties")
	} else if closed(a) && !closed(b) {
		n.note("", widens, "now allows other properties")
	} else if !closed(a) {
		n.descend(".*", a, b, false)
	}
	sent, accepted := orient(n.mode, old, cur)
	for _, pattern := range sorted(slices.Concat(old.info().patterns, cur.info().patterns)) {
		a, b := orient(n.mode, sent.rest(pattern), accepted.rest(pattern))
		n.descend("[/"+pattern+"/]", a, b, false)
		if among(sent.info().patterns, pattern) {
			continue
		}
		for _, other := range sent.info().patterns { // a name that is sent for matching one pattern may match the new one too
			condition := jsonv.NewObject(*accepted.holderOf(pattern).Member("patternProperties"))
			nt := n.note("", n.mayBreak(), "a name that matches %q may also match %q", other, pattern)
			a, b = orient(n.mode, sent.rest(other), accepted.rest(pattern))
			nt.proofs, nt.search = [][]*node{{n.pair(a, b, mode{n.dir, true})}}, n.searchFor(old, cur, condition)
		}
	}
}

func (sh *shape) holderOf(pattern string) *jsonv.Node {
	return sh.parts[slices.IndexFunc(sh.parts, func(part *jsonv.Node) bool { return part.At("patternProperties", pattern) != nil })]
}

func (n *node) dependencies(old, cur *shape, unused func(name string) bool) {
	oldPairs, oldSchemas := old.dependencies()
	newPairs, newSchemas := cur.dependencies()
	sent, _ := orient(n.mode, old, cur)
	gone, added := unmatched(oldPairs, newPairs, func(a, b [2]string) bool { return a == b })
	for e, pairs := range map[effect][][2]string{widens: gone, narrows: added} {
		for _, pair := range pairs {
			actual := e
			if unused(pair[0]) || among(sent.info().required, pair[1]) {
				actual = harmless
			}
			n.note(Member(pair[1]), actual, "is %s required with %q", Now(e == narrows), pair[0])
		}
	}
	only := func(condition *jsonv.Node) jsonv.Member { return condition.Members[0].Value.Members[0] }
	irrelevant := func(condition *jsonv.Node) bool { return unused(only(condition).Key) }
	n.compareConditions(old, cur, "dependentSchemas", oldSchemas, newSchemas, irrelevant, func(sent, accepted *jsonv.Node) []*node {
		if only(sent).Key != only(accepted).Key {
			return nil
		}
		return []*node{n.within(only(sent).Value, only(accepted).Value)}
	})
}
