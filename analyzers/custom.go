package analyzers

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/output/diagnostic"
	"github.com/opvet/opvet/model"
	"github.com/opvet/opvet/passes/lower"
	"github.com/opvet/opvet/passes/manifest"
	"github.com/opvet/opvet/passes/surface"
)

// Custom returns an analyzer that runs a team's own rules on the model of each package. It can run alone or
// beside Analyzer, with which it shares the evaluation. A program calls it once, with all of its rules.
//
// .opvet.yml and //opvet:ignore know only opvet's own rules, and do not apply to these.
func Custom(name, doc string, rules ...*check.Rule) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: name, Doc: doc,
		Requires:  []*analysis.Analyzer{lower.Analyzer, surface.Analyzer, manifest.Analyzer},
		FactTypes: []analysis.Fact{new(customFact)},
		Run: func(pass *analysis.Pass) (any, error) {
			if m := pass.ResultOf[surface.Analyzer].(*model.Model); m != nil {
				reportOnce(pass, check.Run(m, pass.ResultOf[manifest.Analyzer].(*manifest.Result), pass.ResultOf[lower.Analyzer].(*lower.Result).Settings, rules), m.Program.Main)
			}
			return nil, nil
		},
	}
}

// customFact lists the faults that a package and its imports have reported under custom rules.
type customFact struct{ Fact }

// reportOnce reports those of the proofs that no imported package has.
func reportOnce(pass *analysis.Pass, proofs []*check.Proof, isMain bool) {
	var imported []*Fact
	for _, pkg := range pass.Pkg.Imports() {
		if fact := new(customFact); pass.ImportPackageFact(pkg, fact) {
			imported = append(imported, &fact.Fact)
		}
	}
	below := inherit(imported).Proven
	root := pass.ResultOf[lower.Analyzer].(*lower.Result).Settings.Root
	proven, at := slices.Clone(below), diagnostic.For(pass)
	for _, proof := range proofs {
		if _, reported := slices.BinarySearch(below, proof.ID); !reported {
			d := anchored(at, root, proof.Finding)
			d.URL = "" // opvet's page has no section on the rule
			pass.Report(d)
			proven = append(proven, proof.ID)
		}
	}
	if len(proven) > 0 && !isMain {
		slices.Sort(proven)
		pass.ExportPackageFact(&customFact{Fact{Proven: proven}})
	}
}
