package compat

import (
	"slices"

	"github.com/opvet/opvet/internal/json/jsonv"
)

// within returns a node that fails unless every value of a schema on the side that sends is valid
// under one on the side that accepts. A nil schema allows anything.
func (n *node) within(sent, accepted *jsonv.Node) *node {
	old, cur := orient(n.mode, present(sent), present(accepted))
	return n.pair(old, cur, mode{n.dir, true})
}

// covers is within the other way round: every value of accepted must be valid under sent.
func (n *node) covers(sent, accepted *jsonv.Node) *node {
	old, cur := orient(n.mode, present(sent), present(accepted))
	return n.pair(old, cur, mode{!n.dir, true})
}

func present(s *jsonv.Node) all {
	if s == nil {
		return nil
	}
	return all{s}
}

// conditionsOf returns, for each part that has the first of the keywords, a schema of only those keywords.
func (sh *shape) conditionsOf(keywords []string) all {
	var found all
	for _, part := range sh.parts {
		if part.Get(keywords[0]) != nil {
			others := func(m jsonv.Member) bool { return !slices.Contains(keywords, m.Key) }
			found = append(found, jsonv.NewObject(slices.DeleteFunc(slices.Clone(part.Members), others)...))
		}
	}
	return found
}

// proof returns the nodes that, if none fails, show that one condition implies another. It returns nil if it cannot.
type proof func(sent, accepted *jsonv.Node) []*node

// conditions compares a group of keywords that can only refuse values. One that is accepted must be
// implied by one that is sent, unless idle, which may be nil, says that it refuses nothing that is sent.
func (n *node) conditions(old, cur *shape, keywords []string, idle func(condition *jsonv.Node) bool, implies proof) {
	n.compareConditions(old, cur, keywords[0], old.conditionsOf(keywords), cur.conditionsOf(keywords), idle, implies)
}

func (n *node) compareConditions(old, cur *shape, name string, before, after all, idle func(*jsonv.Node) bool, implies proof) {
	gone, added := unmatched(before, after, n.same)
	if len(gone)+len(added) == 0 {
		return
	}
	text := Textf("%s changed", name)
	switch {
	case len(gone) == 0:
		text = Textf("%s added", added[0])
	case len(added) == 0:
		text = Textf("%s removed", gone[0])
	}
	text.Detail = n.detail(gone, added)
	sent, _ := orient(n.mode, before, after)
	_, fresh := orient(n.mode, gone, added)
	if idle != nil {
		fresh = slices.DeleteFunc(fresh, idle)
	}
	if len(fresh) == 0 {
		n.note("", harmless, "").Text = text
	}
	for _, condition := range fresh {
		nt := n.note("", n.mayBreak(), "")
		nt.Text, nt.search = text, n.searchFor(old, cur, condition)
		for _, other := range sent {
			if nodes := implies(other, condition); nodes != nil {
				nt.proofs = append(nt.proofs, nodes)
			}
		}
	}
}

func unprovable(_, _ *jsonv.Node) []*node { return nil }

// logic compares the keywords that apply other schemas to the whole value.
func (n *node) logic(old, cur *shape, unused func(name string) bool) {
	sent, accepted := orient(n.mode, old, cur)
	// never reports whether no value that is sent is valid under a schema of the side that accepts.
	never := func(s *jsonv.Node) bool {
		e := accepted.of.expand(all{s}, false)
		return !e.tooMany && !e.unknown && e.hidden == nil && !slices.ContainsFunc(sent.overlapping(e.shapes), func(sh *shape) bool {
			return !slices.ContainsFunc(sh.info().required, unused)
		})
	}
	n.conditions(old, cur, []string{"not"}, func(condition *jsonv.Node) bool { return never(condition.Get("not")) }, func(sent, accepted *jsonv.Node) []*node {
		return []*node{n.covers(sent.Get("not"), accepted.Get("not"))}
	})
	n.conditions(old, cur, []string{"if", "then", "else"}, func(condition *jsonv.Node) bool {
		demanded, given := onlyRequired(condition.Get("then")), slices.Concat(sent.info().required, condition.At("if", "required").Strings())
		met := demanded != nil && !slices.ContainsFunc(demanded.Strings(), func(name string) bool { return !slices.Contains(given, name) })
		return condition.Get("else") == nil && (met || never(condition.Get("if")))
	}, func(sent, accepted *jsonv.Node) []*node {
		return []*node{
			n.within(sent.Get("if"), accepted.Get("if")), n.covers(sent.Get("if"), accepted.Get("if")),
			n.within(sent.Get("then"), accepted.Get("then")), n.within(sent.Get("else"), accepted.Get("else")),
		}
	})
	if accepted.of.flat {
		n.conditions(old, cur, []string{"anyOf"}, nil, unprovable)
		n.conditions(old, cur, []string{"oneOf"}, nil, unprovable)
	}
	for _, part := range accepted.parts {
		if pairs := accepted.of.overlaps[part]; pairs != nil {
			n.exclusive(old, cur, part, pairs)
		}
	}
	n.evaluators(old, cur)
}

// exclusive handles a oneOf that is accepted and whose branches may overlap: a value must not match two.
// It does not if each of those branches allows no more than its own branch of a oneOf that is sent.
func (n *node) exclusive(old, cur *shape, holder *jsonv.Node, pairs [][2]int) {
	sent, _ := orient(n.mode, old, cur)
	branches := holder.Get("oneOf").Items
	var risky all
	for _, pair := range pairs {
		for _, i := range pair {
			if !slices.Contains(risky, branches[i]) {
				risky = append(risky, branches[i])
			}
		}
	}
	var proofs [][]*node
	for _, others := range sent.each("oneOf") {
		same := func(accepted, sent *jsonv.Node) bool { return n.same(orient(n.mode, sent, accepted)) }
		changed, _ := unmatched(risky, others.Items, same)
		if len(changed) == 0 {
			return
		}
		if fresh, gone := unmatched(branches, others.Items, same); len(gone) == len(fresh) {
			var nodes []*node
			for i, branch := range fresh {
				if slices.Contains(changed, branch) {
					nodes = append(nodes, n.covers(gone[i], branch))
				}
			}
			proofs = append(proofs, nodes)
		}
	}
	nt := n.note("", n.mayBreak(), "a oneOf whose branches may overlap changed")
	nt.Detail, nt.proofs = n.detail(old.of.schemas, cur.of.schemas), proofs
	nt.search = n.searchFor(old, cur, jsonv.NewObject(*holder.Member("oneOf")))
}

// evaluators handles what a conditional keyword tells unevaluatedProperties and unevaluatedItems:
// there, dropping or loosening one can refuse a value, by leaving a part of it unevaluated.
func (n *node) evaluators(old, cur *shape) {
	sent, accepted := orient(n.mode, old, cur)
	keyword := map[jsonv.Kind]string{jsonv.Object: "unevaluatedProperties", jsonv.Array: "unevaluatedItems"}[sent.kind]
	if keyword == "" || sent.each(keyword) == nil {
		return
	}
	// The other comparisons took the keyword to apply to all that is not declared outright.
	conditional := func(sh *shape) all {
		found := slices.Concat(sh.conditionsOf([]string{"if", "then", "else"}), sh.conditionsOf([]string{"contains"}),
			sh.conditionsOf([]string{"dependentSchemas"}), sh.conditionsOf([]string{"dependencies"}))
		if sh.of.flat {
			found = slices.Concat(found, sh.conditionsOf([]string{"anyOf"}), sh.conditionsOf([]string{"oneOf"}))
		}
		return found
	}
	if conditional(sent) == nil || !accepted.limitsRest() {
		return
	}
	if a, b := conditional(old), conditional(cur); accepted.each(keyword) == nil || !slices.EqualFunc(a, b, n.same) {
		nt := n.note("", n.mayBreak(), "what %s applies to may have changed", keyword)
		nt.Detail, nt.search = n.detail(a, b), n.searchFor(old, cur, nil)
	}
}

// limitsRest reports whether an object or an array demands anything of what it does not declare.
func (sh *shape) limitsRest() bool {
	if sh.kind == jsonv.Object {
		return len(sh.of.resolve(sh.rest(""))) > 0
	}
	_, leading := sh.item(0)
	schemas, _ := sh.item(leading)
	return len(sh.of.resolve(schemas)) > 0
}
