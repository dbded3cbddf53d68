package analyzers

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/output/inventory"
	"github.com/opvet/opvet/passes/manifest"
)

// Report is the outcome of a run.
type Report struct {
	Findings []finding.Finding
	Surface  *inventory.Surface
	Drafts   []*manifest.Draft
}

// Coverage says how much of the code that could use a package's declarations was analysed.
type Coverage struct {
	WholeModule bool
	// Elsewhere, set if a workspace has further modules, reports whether one may refer to a package's declaration.
	Elsewhere func(path, name string) bool
}

// Merge joins the results of the requested packages. Only when they are a whole module
// can it tell an exported declaration that nothing uses, or a directive that silences nothing.
func Merge(results []*Result, c Coverage) *Report {
	report := new(Report)
	surfaces := make([]*inventory.Surface, len(results))
	silenced := map[Ignore]bool{}
	for i, result := range results {
		surfaces[i] = result.Surface
		report.Findings = append(report.Findings, result.Findings...)
		if result.Draft != nil {
			report.Drafts = append(report.Drafts, result.Draft)
		}
		for _, ignore := range result.Silenced {
			silenced[ignore] = true
		}
	}
	report.Surface = inventory.Merge(surfaces)
	if c.WholeModule {
		for _, orphan := range orphans(results, c.Elsewhere) {
			for _, ignore := range orphan.Silenced {
				silenced[ignore] = true
			}
			if len(orphan.Silenced) == 0 && !orphan.Unchecked {
				report.Findings = append(report.Findings, orphan.Finding)
			}
		}
		for _, result := range results {
			for _, d := range result.Directives {
				// A directive may be there for a finding that only another module's program proves.
				if !silenced[d.Ignore] && c.Elsewhere == nil {
					report.Findings = append(report.Findings, d.Unused)
				}
			}
		}
	}
	slices.SortFunc(report.Findings, finding.Compare)
	report.Findings = slices.CompactFunc(report.Findings, func(a, b finding.Finding) bool { return finding.Compare(a, b) == 0 })
	return report
}

// orphans returns the candidates that no package refers to, unless they may be there for other modules.
func orphans(results []*Result, elsewhere func(path, name string) bool) []Candidate {
	uses, hidden := map[string]bool{}, map[string]bool{}
	for _, result := range results {
		for _, sym := range result.Uses {
			uses[sym] = true
		}
		for _, name := range result.Hidden {
			hidden[name] = true
		}
	}
	used := func(c Candidate) bool {
		return slices.ContainsFunc(c.Holders, func(sym string) bool {
			dot := strings.LastIndexByte(sym, '.')
			return uses[sym] || hidden[sym[dot+1:]] || elsewhere != nil && elsewhere(sym[:max(dot, 0)], sym[dot+1:])
		})
	}
	// By rule, how many more exported declarations the module uses than not.
	surplus := map[string]int{}
	for _, result := range results {
		for code, n := range result.Mounted {
			surplus[code] += n
		}
		for _, c := range result.Candidates {
			if used(c) {
				surplus[c.Code]++
			} else {
				surplus[c.Code]--
			}
		}
	}
	hasProgram := slices.ContainsFunc(results, func(r *Result) bool { return r.Main && !isExample(r.Package) })
	var found []Candidate
	for _, result := range results {
		internal := strings.Contains(result.Package+"/", "/internal/")
		for _, c := range result.Candidates {
			if !used(c) && (internal || hasProgram && surplus[c.Code] >= 0) {
				found = append(found, c)
			}
		}
	}
	return found
}

// isExample reports whether a program only shows how to use a library.
func isExample(path string) bool {
	return slices.ContainsFunc(strings.Split(path, "/")[1:], func(element string) bool {
		return strings.Trim(element, "_s") == "example"
	})
}
