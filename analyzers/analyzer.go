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

	"github.com/opvet/opvet/analyzers/reference"
	"github.com/opvet/opvet/internal/baseline"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/output/diagnostic"
	"github.com/opvet/opvet/internal/settings"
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
	Requires:  []*analysis.Analyzer{lower.Analyzer, surface.Analyzer, manifest.Analyzer, reference.Analyzer},
	FactTypes: []analysis.Fact{new(Fact)},
	Run:       run,
}

// baselineText is the value of the flag -baseline.
var baselineText string

func init() {
	Analyzer.Flags.BoolVar(&lower.Tests, "tests", false, "analyse _test.go files too")
	// These two are for hosts such as Bazel's nogo, under which an analyzer must not read the disk.
	Analyzer.Flags.StringVar(&lower.SettingsText, "settings", "", "the `text` of the settings, in place of "+settings.FileName)
	Analyzer.Flags.StringVar(&baselineText, "baseline", "", "the `text` of the baseline, in place of "+settings.BaselineName)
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
	root := lowered.Settings.Root
	inTexts := judgeProgramTexts(lowered.Program, result.Offer, pass.ResultOf[reference.Analyzer].([]*ir.Prose), lowered.Settings)
	findings, baselineErr := withoutBaseline(root, slices.Concat(result.Findings, inTexts))
	at := diagnostic.For(pass)
	// Some hosts swallow an error, so one in the settings is a diagnostic.
	if err := cmp.Or(lowered.SettingsError, lowered.Settings.Validate(Rules()), baselineErr); err != nil && lowered.Program.Clause.Valid() {
		pass.Report(analysis.Diagnostic{Pos: at.Pos(lowered.Program.Clause.Position()), Category: "settings", Message: err.Error()})
	}
	for _, f := range findings {
		pass.Report(anchored(at, root, f))
	}
	return nil, nil
}

// anchored returns a finding as a pass can report it, which is only in its own package. If the
// line to change is in another, the message leads with that line, named from root.
func anchored(at *diagnostic.Converter, root string, f finding.Finding) analysis.Diagnostic {
	if f.Anchor.File == "" {
		return at.Convert(f)
	}
	file := f.File
	if rel, err := filepath.Rel(root, file); err == nil {
		file = filepath.ToSlash(rel)
	}
	lead := fmt.Sprintf("%s:%d:%d: ", file, f.Line, f.Column)
	related := slices.DeleteFunc(slices.Clone(f.Related), func(r finding.Related) bool { return r.Position == f.Anchor })
	f.Related = slices.Insert(related, 0, finding.Related{Message: "the line to change", Position: f.Position})
	f.Position, f.Fix = f.Anchor, nil
	d := at.Convert(f)
	d.Message = lead + d.Message
	return d
}

// withoutBaseline returns the findings that the baseline of the module that they lie in does not
// cover. root is the folder of the package's own module, or "" if the disk must not be read.
func withoutBaseline(root string, findings []finding.Finding) (fresh []finding.Finding, err error) {
	byModule := map[string][]finding.Finding{}
	for _, f := range findings {
		module := root
		if root != "" {
			module = cmp.Or(settings.ModuleRoot(filepath.Dir(f.File)), root)
		}
		byModule[module] = append(byModule[module], f)
	}
	for module, findings := range byModule {
		var entries []baseline.Entry
		var readErr error
		if baselineText != "" {
			entries, readErr = baseline.Parse([]byte(baselineText))
		} else if module != "" {
			entries, readErr = baseline.Read(module)
		}
		baseline.Fingerprint(module, findings)
		findings, _ = baseline.Filter(module, findings, entries)
		fresh, err = append(fresh, findings...), cmp.Or(err, readErr)
	}
	slices.SortStableFunc(fresh, finding.Compare)
	return fresh, err
}
