// Package check is what a rule works with: the model of one package, and a way to report on it.
// docs/rules.md shows how to write a rule, for opvet or for a linter of your own.
package check

import (
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/internal/settings"
	"github.com/opvet/opvet/model"
	"github.com/opvet/opvet/passes/manifest"
)

// Rule is a rule's description and its check.
type Rule struct {
	Info
	Run func(*Pass)
}

// Info is what users read about a rule.
type Info = rule.Info

// The severities of a rule.
const (
	Error   = finding.Error
	Warning = finding.Warning
)

// Pass is one rule's look at one package.
type Pass struct {
	*model.Model
	// Manifest is nil unless the package is a program.
	Manifest *manifest.Result
	// Settings are those of the package's module.
	Settings *settings.Settings

	rule    *Rule
	proofs  []*Proof
	spelled map[*ir.Node]*spelled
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
	// Subject is the name that the fault is about. It tells apart faults that have the same parties.
	Subject string
	Fix     *finding.Fix
	// UnlessUsed makes the fault one only if no package of the module refers to any of these declarations.
	UnlessUsed []*ir.Decl
	// BlocksManifest marks something that no manifest may hold. It keeps the manifest from being
	// written, but is a finding only in a program that has one.
	BlocksManifest bool
}

// Proof is a fault that one package has proved.
type Proof struct {
	finding.Finding
	// ID is the same in every package that proves the fault.
	ID uint64
	// Places are those of the finding and of all that is related to it.
	Places         []ir.Loc
	UnlessUsed     []*ir.Decl
	BlocksManifest bool
}

// Run returns what rules prove of a package, each fault once. program is nil unless it is a main package.
// A rule that is off by default runs only if the settings turn it on.
func Run(m *model.Model, program *manifest.Result, s *settings.Settings, rules []*Rule) []*Proof {
	table := m.Logic
	if table == nil { // nothing was evaluated, so only a manifest can be at fault
		if program == nil {
			return nil
		}
		table = logic.New()
	}
	var proofs []*Proof
	seen := map[uint64]bool{}
	for _, r := range rules {
		if r.Run == nil || r.Off && !s.Enabled(r.Info) {
			continue
		}
		pass := &Pass{Model: m, Manifest: program, Settings: s, rule: r}
		table.Concluding(func() { r.Run(pass) })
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
