package analyzers

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/analyzers/orphan"
	"github.com/opvet/opvet/analyzers/reference"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/internal/settings"
	"github.com/opvet/opvet/model"
	"github.com/opvet/opvet/passes/manifest"
)

// Fact is what the importers of a package need to know of the findings in it and in all that it imports.
type Fact struct {
	// Proven holds the sorted IDs of their faults. The lowest package that proves a fault reports it, and no other.
	Proven []uint64
	// Ignores holds their //opvet:ignore comments, sorted.
	Ignores []Ignore
	// OtherBuild is set if one of them was loaded for another build than the one that manifests describe.
	OtherBuild bool
}

// AFact implements analysis.Fact.
func (*Fact) AFact() {}

func (f *Fact) String() string {
	return fmt.Sprintf("%d proven, %d ignored", len(f.Proven), len(f.Ignores))
}

// Result is what the rules make of one package.
type Result struct {
	// Findings have absolute file names. Directives and settings have been applied.
	Findings []finding.Finding
	Draft    *manifest.Draft // of a main package

	// Offer is what text may refer to in the package, or nil.
	Offer *reference.Offer
	// OtherBuild is as in Fact.
	OtherBuild bool
	// CutShort is set if a budget ran out, which may have cost a finding that a directive is there for.
	CutShort bool

	// The rest is for the findings that take a whole module, which only opvet's own driver can see.
	Candidates []Candidate
	Mounted    map[string]int // by orphan rule, how many commands or tools the package both declares and mounts
	Directives []Directive
	Silenced   []Ignore // the directives, of any package, that silence one of this package's findings
}

// Candidate is a finding unless some package refers to one of Holders.
type Candidate struct {
	finding.Finding
	Holders  []string // the symbols of exported declarations
	Silenced []Ignore
	Disabled bool // the settings turn its rule off, or exclude its file
}

// Judge runs the rules on the model of a package, given the facts of its direct imports. program is nil
// unless it is a main package. The fact that Judge returns is nil if importers need none.
//
// Every rule that is on by default runs and the findings are filtered afterwards, so facts do not depend on which rules are on.
func Judge(m *model.Model, program *manifest.Result, imported []*Fact, s *settings.Settings) (*Fact, *Result) {
	unit := m.Program.Unit
	fact := inherit(imported)
	fact.OtherBuild = fact.OtherBuild || s.Root != "" && !manifest.SameBuild(unit, s.Build)
	provenBelow := slices.Clone(fact.Proven)

	result := &Result{Mounted: orphan.Mounted(m), Offer: reference.OfferOf(m), OtherBuild: fact.OtherBuild}
	result.CutShort = m.OutOfBudget()
	directives, invalid := readDirectives(unit)
	for _, f := range invalid {
		if f.Local = true; configure(&f, s) {
			result.Findings = append(result.Findings, f)
		}
	}
	for _, d := range directives {
		fact.Ignores = append(fact.Ignores, d.Ignore)
		if d.Unused.Code != "" && configure(&d.Unused, s) {
			result.Directives = append(result.Directives, d)
		}
	}
	slices.SortFunc(fact.Ignores, compareIgnores)
	fact.Ignores = slices.Compact(fact.Ignores)

	if program != nil {
		result.Draft = new(*program.Draft)
		if fact.OtherBuild {
			program = program.WithoutDrift()
		}
	}
	for _, proof := range check.Run(m, program, s, rules) {
		if _, reported := slices.BinarySearch(provenBelow, proof.ID); reported {
			continue
		}
		proof.Declaration = declarationAt(proof.Places[0])
		proof.Local = proof.Anchor.File == "" && len(proof.UnlessUsed) == 0
		silenced, shown := fact.silencers(proof), configure(&proof.Finding, s)
		if len(proof.UnlessUsed) > 0 {
			candidate := Candidate{Finding: proof.Finding, Silenced: silenced, Disabled: !shown}
			for _, d := range proof.UnlessUsed {
				candidate.Holders = append(candidate.Holders, d.Sym)
			}
			result.Candidates = append(result.Candidates, candidate)
			continue
		}
		fact.Proven, result.Silenced = append(fact.Proven, proof.ID), append(result.Silenced, silenced...)
		if len(silenced) > 0 || !shown {
			continue
		}
		if proof.BlocksManifest {
			result.Draft.Faults = append(result.Draft.Faults, proof.Finding)
		}
		if !proof.BlocksManifest || result.Draft.CheckedIn {
			result.Findings = append(result.Findings, proof.Finding)
		}
	}
	slices.Sort(fact.Proven)
	slices.SortFunc(result.Findings, finding.Compare)
	if unit.Main || len(fact.Proven)+len(fact.Ignores) == 0 && !fact.OtherBuild {
		fact = nil
	}
	return fact, result
}

// configure gives a finding the severity that the settings ask for, and reports whether they let it show.
func configure(f *finding.Finding, s *settings.Settings) bool {
	info := rule.Info{Code: f.Code, Name: f.Rule, Severity: f.Severity}
	info.Off = slices.ContainsFunc(rules, func(r *check.Rule) bool { return r.Code == f.Code && r.Off })
	f.Severity = s.Severity(info)
	return s.Enabled(info) && !s.Excluded(f.File)
}

// declarationAt names the declaration around a place. It leaves out the suffix that makes the symbol
// of an init function, a blank variable or a local type unique, which changes when code moves.
func declarationAt(at ir.Loc) string {
	name := at.Decl.Name()
	if end := strings.IndexFunc(name, func(c rune) bool { return c != '.' && !token.IsIdentifier("_"+string(c)) }); end >= 0 {
		return name[:end]
	}
	return name
}

// inherit returns the union of facts, in which only Proven is sorted.
func inherit(imported []*Fact) *Fact {
	all := new(Fact)
	for _, fact := range imported {
		all.OtherBuild = all.OtherBuild || fact.OtherBuild
		all.Proven, all.Ignores = append(all.Proven, fact.Proven...), append(all.Ignores, fact.Ignores...)
	}
	slices.Sort(all.Proven)
	all.Proven = slices.Compact(all.Proven)
	return all
}

// Adds reports whether f, which may be nil, holds a fault that none of the imported facts does.
func (f *Fact) Adds(imported []*Fact) bool {
	return f != nil && len(f.Proven) > len(inherit(imported).Proven)
}

// silencers returns the directives for a proof's rule on any of its lines.
func (f *Fact) silencers(proof *check.Proof) (found []Ignore) {
	for _, at := range proof.Places {
		if i, ok := slices.BinarySearchFunc(f.Ignores, Ignore{lineOf(at), proof.Code}, compareIgnores); ok {
			found = append(found, f.Ignores[i])
		}
	}
	return found
}

func compareIgnores(a, b Ignore) int {
	return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Code, b.Code))
}
