package check

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/model"
)

// Report adds a fault. Its position is the line that has to change: that of the first party that the
// user can edit, in whichever package it is. The other parties become related places.
func (p *Pass) Report(r Report) {
	var places placeList
	id := fnv.New64a()
	fmt.Fprint(id, p.rule.Code)
	first, forks := r.Parties[0], forksOf(r.Parties)
	if at := written(first.Place); len(forks) > 0 && at == written(r.Parties[1].Place) {
		if at.Valid() && !p.editable(at) && forks[0].Decl.Pkg.Path == at.Decl.Pkg.Path {
			return // both calls are inside a dependency, so no line of the user's is at fault
		}
		// The same code has run twice. The second call is the one mistake, however many names it repeats.
		places.add("called again here", forks[0])
		places.add("first called here", forks[1])
		fmt.Fprint(id, forks[0].Key(), forks[1].Key())
		r.Subject = ""
	} else {
		fmt.Fprint(id, r.Subject)
		for _, party := range r.Parties {
			fmt.Fprint(id, " ", written(party.Place).Key())
		}
	}
	parties := slices.Concat(r.Parties, r.Context)
	for _, party := range parties {
		places.add(party.Role, written(party.Place))
	}
	if first.Trace != nil && first.Trace.Library {
		places.add("given to the library here", first.Site())
	}
	for _, fork := range forks {
		places.add("through this call", fork)
	}
	primary := places.reach(parties, p.editable)
	anchor := primary
	if !p.Own(anchor) {
		anchor = places.reach(parties, p.Own)
	}
	if !anchor.Valid() {
		anchor = p.Program.Clause
	}
	if !primary.Valid() {
		primary = anchor
	}
	if !primary.Valid() {
		return
	}

	proof := &Proof{ID: id.Sum64(), UnlessUsed: r.UnlessUsed, BlocksManifest: r.BlocksManifest, Places: []ir.Loc{primary}, Finding: finding.Finding{
		Code: p.rule.Code, Rule: p.rule.Name, Severity: p.rule.Severity, Message: r.Message, Subject: r.Subject, Position: primary.Position(),
	}}
	if anchor.Valid() && anchor != primary {
		proof.Anchor = anchor.Position()
		proof.Places = append(proof.Places, anchor)
	}
	for _, pl := range places {
		if pl.at != primary {
			proof.Places = append(proof.Places, pl.at)
			proof.Related = append(proof.Related, finding.Related{Message: pl.role, Position: pl.at.Position()})
		}
	}
	switch {
	case len(places) > 0 && places[0].at == primary:
		proof.Fix = r.Fix
	case len(places) > 0 && places[0].at == written(first.Place):
		proof.Message += " (" + Short(places[0].at) + ")" // the text at fault is in a dependency
	}
	p.proofs = append(p.proofs, proof)
}

// editable reports whether a place is in the user's own code.
func (p *Pass) editable(at ir.Loc) bool { return p.Own(at) || at.Valid() && !at.Decl.Pkg.ThirdParty }

// placeList holds the places of one finding, most to blame first, and at most one on a line.
type placeList []place

type place struct {
	role string
	at   ir.Loc
}

func (l *placeList) add(role string, at ir.Loc) {
	sameLine := func(other place) bool {
		return other.at.Decl.Pkg == at.Decl.Pkg && other.at.Decl.File == at.Decl.File && other.at.Line == at.Line
	}
	if at.Valid() && !slices.ContainsFunc(*l, sameLine) {
		*l = append(*l, place{role, at})
	}
}

// reach returns the first place that suits. If the list has none, it adds the innermost call on the way to
// a party that does. Failing that too, it returns nowhere.
func (l *placeList) reach(parties []Party, suits func(ir.Loc) bool) ir.Loc {
	for _, pl := range *l {
		if suits(pl.at) {
			return pl.at
		}
	}
	for _, party := range parties {
		for trace := party.Trace; trace != nil; trace = trace.Parent {
			if suits(trace.At) {
				l.add("reached through this call", trace.At)
				return trace.At
			}
		}
	}
	return ir.Loc{}
}

// written is where a party's text is, or else the call that uses it.
func written(place model.Place) ir.Loc {
	if place.At.Valid() {
		return place.At
	}
	return place.Site()
}

// forksOf returns the calls at which the ways to the first two parties part, or nil.
func forksOf(parties []Party) []ir.Loc {
	if len(parties) < 2 {
		return nil
	}
	outermostFirst := func(trace *ir.Trace) (calls []ir.Loc) {
		for ; trace != nil; trace = trace.Parent {
			calls = append(calls, trace.At)
		}
		slices.Reverse(calls)
		return calls
	}
	a, b := outermostFirst(parties[0].Trace), outermostFirst(parties[1].Trace)
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] && a[i].Valid() && b[i].Valid() {
			return []ir.Loc{a[i], b[i]}
		}
	}
	return nil
}

// Short spells a place for a message.
func Short(at ir.Loc) string {
	if !at.Valid() {
		return "elsewhere"
	}
	return at.Decl.File + ":" + strconv.Itoa(int(at.Line))
}

// Where spells a party's place for a message.
func Where(place model.Place) string { return Short(written(place)) }
