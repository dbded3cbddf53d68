package driver

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/opvet/opvet/analyzers"
	"github.com/opvet/opvet/analyzers/reference"
	"github.com/opvet/opvet/internal/driver/golist"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/output/inventory"
	"github.com/opvet/opvet/internal/settings"
	"github.com/opvet/opvet/passes/manifest"
)

// Report is what a run found.
type Report struct {
	Findings []finding.Finding  // sorted, and without those of the baselines
	Surface  *inventory.Surface `cache:"tree"`
	Summary  string             // the line that counts the surface
	Drafts   []*manifest.Draft
	// Packages are the requested packages that could be analysed, imports before importers.
	Packages []Package
	// WholeModule is set if they are all the packages of their modules. Only then can a run tell an
	// exported declaration that nothing uses, or a directive that silences nothing.
	WholeModule bool
	Modules     []Module
	// Nested are the modules with programs that lie below the patterns, where the go command does not look.
	Nested []Folder
	// Untested has a sentence for each library that is newer than any release that opvet was tested with.
	Untested []string
	// Generated are the Markdown files with generated sections, if the workspace has read its documents.
	Generated []Generated
}

// A codeReport is all that the Go code decides: a report without documents and baselines, and what those need.
type codeReport struct {
	Report   *Report
	Settings []*settings.Settings // of the main modules
	// Everything is set if the report covers every module of the workspace.
	Everything bool
	// The rest is set only if there are documents.
	Programs *reference.Module
	Subjects []reference.Subject `cache:"tree"`
}

// Folder is an absolute folder.
type Folder = golist.Folder

// Package names an analysed package.
type Package struct {
	Path, Dir string
	Files     []string // relative to Dir
}

// merge joins the outcomes of the requested packages. others are the modules of the workspace that were left out.
func (r *run) merge(wholeModule bool, others []golist.Folder) *codeReport {
	report := &Report{WholeModule: wholeModule, Nested: r.workspace.nestedPrograms(), Untested: untested(r.nodes, r.workspace.toolchain.GOVERSION)}
	var analysed []*node
	var surfaces []*inventory.Surface
	var findings [][]finding.Finding
	for _, n := range r.nodes {
		if p := &r.packages[n.index]; n.Requested && n.analysed && p.Result != nil {
			analysed, surfaces, findings = append(analysed, n), append(surfaces, p.Surface), append(findings, p.Result.Findings)
			report.Packages = append(report.Packages, Package{n.Path(), n.Dir, slices.Concat(n.GoFiles, n.CgoFiles)})
			if p.Result.Draft != nil {
				report.Drafts = append(report.Drafts, p.Result.Draft)
			}
		}
	}
	inTexts, silenced, programs := r.textFindings(wholeModule)
	if findings = append(findings, inTexts); wholeModule {
		findings = append(findings, r.moduleFindings(analysed, others, silenced), r.manifestFindings(report.Drafts, others))
	}
	nested := new(inventory.Surface)
	for _, module := range report.Nested {
		nested.Unresolved = append(nested.Unresolved, inventory.Unresolved{
			Why:      "the programs of this nested module were not analysed; run opvet in its folder",
			Position: finding.Position{File: filepath.Join(module.Dir, "go.mod"), Line: 1, Column: 1},
		})
	}
	report.Surface, report.Findings = inventory.Merge(append(surfaces, nested)), distinct(findings)
	// A fix would be made to the file on disk, which is not the text that was analysed.
	overlaid := func(edit finding.Edit) bool { return r.workspace.flagOverlay[edit.File] != nil }
	for i, f := range report.Findings {
		if f.Fix != nil && slices.ContainsFunc(f.Fix.Edits, overlaid) {
			report.Findings[i].Fix = nil
		}
	}
	if report.Summary = report.Surface.Summary(); r.SummaryOnly {
		report.Surface = new(inventory.Surface)
	}
	a := &codeReport{Report: report, Everything: wholeModule && len(others) == 0}
	if len(r.workspace.documents) > 0 {
		a.Programs, a.Subjects = programs, r.subjects(analysed)
	}
	for _, root := range slices.Sorted(maps.Keys(r.modules)) {
		a.Settings = append(a.Settings, r.modules[root])
	}
	return a
}

// distinct joins the findings of several packages. A fault that several programs share is kept once,
// in the words of the first, although each may name its own command in the message.
func distinct(byPackage [][]finding.Finding) (all []finding.Finding) {
	type fault struct {
		at            finding.Position
		code, subject string
	}
	reporter := map[fault]int{}
	for i, findings := range byPackage {
		for _, f := range findings {
			key := fault{f.Position, f.Code, f.Subject}
			if first, seen := reporter[key]; !seen || first == i {
				reporter[key], all = i, append(all, f)
			}
		}
	}
	slices.SortStableFunc(all, finding.Compare)
	return slices.CompactFunc(all, func(a, b finding.Finding) bool { return finding.Compare(a, b) == 0 })
}

// moduleFindings returns the findings that no single package can prove.
func (r *run) moduleFindings(analysed []*node, others []golist.Folder, silenced []analyzers.Ignore) (findings []finding.Finding) {
	needed := map[analyzers.Ignore]bool{}
	for _, ignore := range silenced {
		needed[ignore] = true
	}
	for _, orphan := range r.orphans(analysed, mentionedIn(others)) {
		for _, ignore := range orphan.Silenced {
			needed[ignore] = true
		}
		if len(orphan.Silenced) == 0 && !orphan.Disabled {
			findings = append(findings, orphan.Finding)
		}
	}
	if len(others) > 0 || slices.ContainsFunc(analysed, func(n *node) bool { return r.packages[n.index].Result.CutShort }) {
		return findings // a directive may be there for a finding that only another module's program, or more steps, would prove
	}
	for _, n := range analysed {
		for _, ignore := range r.packages[n.index].Result.Silenced {
			needed[ignore] = true
		}
	}
	for _, n := range analysed {
		for _, d := range r.packages[n.index].Result.Directives {
			if !needed[d.Ignore] {
				findings = append(findings, d.Unused)
			}
		}
	}
	return findings
}
