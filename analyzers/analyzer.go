// Package analyzers is opvet as one go/analysis analyzer.
//
// The passes below it lower each package to facts and evaluate it to a model; the rules in the
// folders here read that model. Hosts drop the diagnostics of required analyzers, so the rules
// return theirs and Analyzer reports them.
package analyzers

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/model"
	"github.com/opvet/opvet/passes/lower"
	"github.com/opvet/opvet/passes/manifest"
	"github.com/opvet/opvet/passes/surface"
)

// Analyzer reports the findings that one package and its imports prove.
var Analyzer = &analysis.Analyzer{
	Name:      "opvet",
	Doc:       "check the MCP tools, commands and flags that a program declares",
	URL:       "https://github.com/opvet/opvet",
	Requires:  []*analysis.Analyzer{lower.Analyzer, surface.Analyzer, manifest.Analyzer},
	FactTypes: []analysis.Fact{new(Fact)},
	Run:       run,
}

func init() {
	Analyzer.Flags.BoolVar(&lower.Tests, "tests", false, "analyse _test.go files too")
}

func run(pass *analysis.Pass) (any, error) {
	lowered := pass.ResultOf[lower.Analyzer].(*lower.Result)
	if lowered.Program == nil {
		return nil, nil
	}
	var below []*Fact
	for _, imported := range pass.Pkg.Imports() {
		if fact := new(Fact); pass.ImportPackageFact(imported, fact) {
			below = append(below, fact)
		}
	}
	fact, result := Judge(pass.ResultOf[surface.Analyzer].(*model.Model), pass.ResultOf[manifest.Analyzer].(*manifest.Result), below, lowered.Settings)
	if fact != nil {
		pass.ExportPackageFact(fact)
	}
	at := newPositions(pass)
	// Some hosts swallow an error, so one in the settings is a diagnostic.
	if err := cmp.Or(lowered.SettingsError, lowered.Settings.Validate(Rules())); err != nil && lowered.Program.Clause.Valid() {
		pass.Report(analysis.Diagnostic{Pos: at.pos(lowered.Program.Clause.Position()), Category: "settings", Message: err.Error()})
	}
	for _, f := range result.Findings {
		pass.Report(at.diagnostic(f))
	}
	return nil, nil
}

func (p *positions) diagnostic(f finding.Finding) analysis.Diagnostic {
	if f.Anchor.File != "" { // a pass can report only in its own package
		related := slices.DeleteFunc(slices.Clone(f.Related), func(r finding.Related) bool { return r.Position == f.Anchor })
		f.Related = slices.Insert(related, 0, finding.Related{Message: "the line to change", Position: f.Position})
		f.Message += fmt.Sprintf(" (%s:%d)", filepath.Base(f.File), f.Line)
		f.Position, f.Fix = f.Anchor, nil
	}
	d := analysis.Diagnostic{
		Pos: p.pos(f.Position), Category: f.Code, Message: f.Code + " " + f.Message,
		URL: rule.Info{Code: f.Code, Name: f.Rule}.URL(),
	}
	d.End = p.end(d.Pos)
	for _, related := range f.Related {
		d.Related = append(d.Related, analysis.RelatedInformation{Pos: p.pos(related.Position), Message: related.Message})
	}
	if f.Fix != nil {
		d.SuggestedFixes = p.fixes(f.Fix)
	}
	return d
}
