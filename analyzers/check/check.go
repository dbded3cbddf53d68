// Package check is what a rule works with: the model of one package, and a way to report on it.
package check

import (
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

// Proof is a fault that one package has proved.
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
