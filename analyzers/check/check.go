// Package check is what a rule works with: the model of one package, and a way to report on it.
package check

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/model"
)

// Rule is a rule's page and its check.
type Rule struct {
	rule.Info
	Run func(*Pass)
}

// Pass is one rule's look at one package.
type Pass struct {
	*model.Model
	rule   *Rule
	proofs []*Proof
}

// Party is one of the places that make up a fault.
type Party struct {
	Role string // what the place is, where it is not the finding's own position
	model.Place
}

// Report describes a fault.
type Report struct {
	Message string
	// Parties holds the place that is most to blame first.
	Parties []Party
	// Context holds places that help to understand the fault, but do not tell it from another.
	Context []Party
	// Subject tells apart faults that have the same parties.
	Subject string
	Fix     *finding.Fix
	// UnlessUsed makes the fault one only if no package of the module refers to any of these declarations.
	UnlessUsed []*ir.Decl
}

// Proof is a fault, placed in the package that proved it.
type Proof struct {
	finding.Finding
	// ID is the same in every package that proves the fault.
	ID uint64
	// Places are those of the finding and of all that is related to it.
	Places     []ir.Loc
	UnlessUsed []*ir.Decl
}

// Run returns what rules prove of a model, each fault once.
func Run(m *model.Model, rules []*Rule) []*Proof {
	var proofs []*Proof
	seen := map[uint64]bool{}
	for _, r := range rules {
		if r.Run == nil || m.Logic == nil {
			continue
		}
		pass := &Pass{Model: m, rule: r}
		m.Logic.Concluding(func() { r.Run(pass) })
		for _, proof := range pass.proofs {
			if !seen[proof.ID] {
				seen[proof.ID] = true
				proofs = append(proofs, proof)
			}
		}
	}
	return proofs
}

// Own reports whether a place is in the package under analysis.
func (p *Pass) Own(at ir.Loc) bool { return at.Valid() && at.Decl.Pkg == p.Program.Pkg }

// Report adds a fault. Its position is the first of its places that lies in the package.
func (p *Pass) Report(r Report) {
	type place struct {
		role string
		at   ir.Loc
	}
	var places []place
	add := func(role string, at ir.Loc) {
		sameLine := func(other place) bool {
			return other.at.Decl.Pkg == at.Decl.Pkg && other.at.Decl.File == at.Decl.File && other.at.Line == at.Line
		}
		if at.Valid() && !slices.ContainsFunc(places, sameLine) {
			places = append(places, place{role, at})
		}
	}
	id := fnv.New64a()
	fmt.Fprint(id, p.rule.Code)
	forks := forksOf(r.Parties)
	if len(forks) > 0 && written(r.Parties[0].Place) == written(r.Parties[1].Place) {
		if at := written(r.Parties[0].Place); at.Valid() && at.Decl.Pkg.ThirdParty && forks[0].Decl.Pkg.Path == at.Decl.Pkg.Path && !p.Own(at) {
			return // a dependency that runs its own code twice guards that in ways of its own
		}
		// The same code has run twice, so the calls are to blame, once for all that it does.
		add("called again here", forks[0])
		add("first called here", forks[1])
		fmt.Fprint(id, forks[0].Key(), forks[1].Key())
	} else {
		fmt.Fprint(id, r.Subject)
		for _, party := range r.Parties {
			fmt.Fprint(id, " ", written(party.Place).Key())
		}
	}
	for _, party := range slices.Concat(r.Parties, r.Context) {
		add(party.Role, written(party.Place))
	}
	if first := r.Parties[0]; first.Trace != nil && first.Trace.Library {
		add("given to the library here", first.Site())
	}
	for _, fork := range forks {
		add("through this call", fork)
	}
	own := func(pl place) bool { return p.Own(pl.at) }
	for _, party := range slices.Concat(r.Parties, r.Context) {
		for trace := party.Trace; trace != nil && !slices.ContainsFunc(places, own); trace = trace.Parent {
			if p.Own(trace.At) {
				add("", trace.At)
			}
		}
	}
	if !slices.ContainsFunc(places, own) {
		add("", p.Program.Clause)
	}
	primary := max(0, slices.IndexFunc(places, own))
	proof := &Proof{ID: id.Sum64(), UnlessUsed: r.UnlessUsed, Finding: finding.Finding{
		Code: p.rule.Code, Rule: p.rule.Name, Severity: p.rule.Severity, Message: r.Message, Position: places[primary].at.Position(),
	}}
	for i, pl := range places {
		if proof.Places = append(proof.Places, pl.at); i != primary {
			proof.Related = append(proof.Related, finding.Related{Message: pl.role, Position: pl.at.Position()})
		}
	}
	if primary == 0 {
		proof.Fix = r.Fix
	} else if places[0].at == written(r.Parties[0].Place) {
		proof.Message += " (" + Short(places[0].at) + ")"
	}
	p.proofs = append(p.proofs, proof)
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

// Rename returns the fix that replaces a name, or nil when the name is not a plain literal.
func Rename(name model.Name, to string) *finding.Fix {
	if !name.Literal || !name.At.Valid() || to == "" {
		return nil
	}
	return &finding.Fix{
		Message: fmt.Sprintf("use %q", to),
		Edits:   []finding.Edit{{Position: name.At.Position(), Old: strconv.Quote(name.Text), New: strconv.Quote(to)}},
	}
}

// Faults returns the check that reports the faults of one kind that adapters have found.
func Faults(kind model.FaultKind) func(*Pass) {
	return func(p *Pass) {
		for _, fault := range p.Faults {
			if fault.Kind == kind {
				p.Report(Report{
					Message: fault.Message, Parties: []Party{{"written here", fault.Place}},
					Context: []Party{{fault.OtherRole, model.Place{At: fault.Other}}},
				})
			}
		}
	}
}
