package analyzers

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/analyzers/collision"
	"github.com/opvet/opvet/analyzers/contract"
	"github.com/opvet/opvet/analyzers/orphan"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/output/inventory"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/internal/settings"
	"github.com/opvet/opvet/model"
	"github.com/opvet/opvet/passes/lower"
	"github.com/opvet/opvet/passes/manifest"
)

var rules = slices.SortedFunc(
	slices.Values(slices.Concat(orphan.Rules, contract.Rules, collision.Rules, []*check.Rule{directiveInvalid})),
	func(a, b *check.Rule) int { return cmp.Compare(a.Code, b.Code) },
)

// Rules returns the pages of all rules, by code.
func Rules() []rule.Info {
	infos := make([]rule.Info, len(rules))
	for i, r := range rules {
		infos[i] = r.Info
	}
	return infos
}

// The stages below are what Analyzer runs, as plain functions for opvet's own driver.
type (
	// Source is a type-checked package.
	Source = lower.Source
	// Unit is a lowered package.
	Unit = ir.Unit
	// Code is what a package's importers may run of it.
	Code = ir.Export
)

// Settled is what a package and all that it imports have settled about findings.
type Settled struct {
	Proven  []uint64 // sorted; each is reported by the lowest package that proves it, and by no other
	Ignores []Ignore // sorted
	// OtherBuild is set when one of them was not loaded as it is for manifests.
	OtherBuild bool
}

// AFact implements analysis.Fact.
func (*Settled) AFact() {}

func (s *Settled) String() string {
	return fmt.Sprintf("%d proven, %d ignored", len(s.Proven), len(s.Ignores))
}

// Result is the outcome for one package.
type Result struct {
	Package string
	Main    bool
	// Findings have absolute file names. Directives and settings have been applied.
	Findings []finding.Finding
	Surface  *inventory.Surface `cache:"tree"`
	Draft    *manifest.Draft    // of a main package

	// The rest is what Merge needs for the findings that take a whole module.
	Candidates []Candidate
	Mounted    map[string]int // by rule, how many of the like of candidates the package puts to use itself
	Uses       []string       // the declarations of other packages that it refers to
	Hidden     []string       // the identifiers of its files for other builds
	Directives []Directive
	Silenced   []Ignore
}

// Candidate is a finding unless some package refers to one of Holders.
type Candidate struct {
	finding.Finding
	Holders   []string
	Silenced  []Ignore
	Unchecked bool // settings have it off
}

// Wanted reports whether a package needs Lower and Check at all.
func Wanted(path string, module *analysis.Module, imports []string) bool {
	return lower.Wanted(path, module, imports)
}

// Lower is the stage that needs types. imports holds the code of the package's direct imports.
func Lower(src Source, imports []*Code) *Unit { return lower.Package(src, imports) }

// Link returns a package's code, or nil when importers need none.
func Link(unit *Unit, imports []*Code) *Code { return ir.Link(unit, imports).Export() }

// conclude is what Check makes of an evaluation. A cache skips both, so all that they read must be
// in recallKey or below, or come from Program.Decl.
func conclude(m *model.Model, below []*Settled, s *settings.Settings, drafts bool) (*Settled, *Result) {
	settled, result := judge(m, below, s, drafts)
	result.Surface = inventory.Of(m)
	return settled, result
}

// judge runs the rules. It runs them all, and filters afterwards, so that facts do not depend on which are on.
func judge(m *model.Model, below []*Settled, s *settings.Settings, drafts bool) (*Settled, *Result) {
	unit := m.Program.Unit
	settled := &Settled{OtherBuild: s.Root != "" && !manifest.SameBuild(unit, s.Build)}
	for _, other := range below {
		settled.OtherBuild = settled.OtherBuild || other.OtherBuild
		settled.Proven, settled.Ignores = append(settled.Proven, other.Proven...), append(settled.Ignores, other.Ignores...)
	}
	slices.Sort(settled.Proven)
	provenBelow := slices.Compact(settled.Proven)
	settled.Proven = slices.Clone(provenBelow)

	shown := func(f finding.Finding) bool {
		return s.Enabled(rule.Info{Code: f.Code, Name: f.Rule}) && !s.Excluded(f.File)
	}
	result := &Result{Package: unit.Pkg.Path, Main: unit.Main, Mounted: orphan.Mounted(m), Uses: unit.Uses, Hidden: unit.Hidden}
	directives, invalid := readDirectives(unit)
	result.Findings = slices.DeleteFunc(invalid, func(f finding.Finding) bool { return !shown(f) })
	for _, d := range directives {
		if settled.Ignores = append(settled.Ignores, d.Ignore); d.Unused.Code != "" && shown(d.Unused) {
			result.Directives = append(result.Directives, d)
		}
	}
	slices.SortFunc(settled.Ignores, compareIgnores)
	settled.Ignores = slices.Compact(settled.Ignores)

	result.Draft = manifest.Run(m, s, manifest.Options{Drift: !settled.OtherBuild, Asked: drafts})
	for _, proof := range check.Run(m, checks) {
		if _, reported := slices.BinarySearch(provenBelow, proof.ID); reported {
			continue
		}
		var silenced []Ignore
		for _, at := range proof.Places {
			if i, ok := slices.BinarySearchFunc(settled.Ignores, Ignore{lineOf(at), proof.Code}, compareIgnores); ok {
				silenced = append(silenced, settled.Ignores[i])
			}
		}
		if len(proof.UnlessUsed) > 0 {
			candidate := Candidate{Finding: proof.Finding, Silenced: silenced, Unchecked: !shown(proof.Finding)}
			for _, d := range proof.UnlessUsed {
				candidate.Holders = append(candidate.Holders, d.Sym)
			}
			result.Candidates = append(result.Candidates, candidate)
			continue
		}
		settled.Proven, result.Silenced = append(settled.Proven, proof.ID), append(result.Silenced, silenced...)
		if len(silenced) == 0 && shown(proof.Finding) && result.Draft.Admit(proof.Finding) {
			result.Findings = append(result.Findings, proof.Finding)
		}
	}
	slices.Sort(settled.Proven)
	slices.SortFunc(result.Findings, finding.Compare)
	if unit.Main || len(settled.Proven)+len(settled.Ignores) == 0 && !settled.OtherBuild {
		settled = nil
	}
	return settled, result
}

func compareIgnores(a, b Ignore) int {
	return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Code, b.Code))
}
