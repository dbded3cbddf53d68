package driver

import (
	"slices"

	"github.com/opvet/opvet/analyzers"
	"github.com/opvet/opvet/analyzers/reference"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/settings"
)

// textFindings compares the help and the messages of the user's packages with the programs among the requested ones.
// It also returns the directives that silence others, and those programs.
func (r *run) textFindings(whole bool) ([]finding.Finding, []analyzers.Ignore, *reference.Module) {
	var packages []reference.Package
	programs := make([][]string, len(r.nodes)) // that each package is a part of
	for _, n := range slices.Backward(r.nodes) {
		p := &r.packages[n.index]
		if !n.analysed || p.Result == nil || p.prose == nil || !n.Requested && len(programs[n.index]) == 0 {
			continue
		}
		if n.Name == "main" {
			programs[n.index] = append(programs[n.index], n.Path())
		}
		slices.Sort(programs[n.index])
		own := slices.Compact(programs[n.index])
		for _, imp := range n.imports {
			if r.packages[imp.index].prose != nil {
				programs[imp.index] = append(programs[imp.index], own...)
			}
		}
		packages = append(packages, reference.Package{Offer: p.Result.Offer, Prose: p.prose, Programs: own})
	}
	module := reference.NewModule(packages)
	findings, silenced := analyzers.JudgeTexts(module, packages, whole, func(file string) *settings.Settings {
		if s := r.modules[r.rootOf(file)]; s != nil {
			return s
		}
		return new(settings.Settings)
	})
	return findings, silenced, module
}

// subjects returns the main packages as generated sections describe them.
func (r *run) subjects(analysed []*node) (subjects []reference.Subject) {
	for _, n := range analysed {
		if p := &r.packages[n.index]; n.Name == "main" && p.Surface != nil && p.Result.Offer != nil {
			subjects = append(subjects, reference.Subject{
				Dir: n.Dir, Binary: p.Result.Offer.Programs[0].Binary, Surface: p.Surface,
				Helper: r.settings[n.index].IsHelper(n.Path(), n.Dir), OtherBuild: p.Result.OtherBuild,
			})
		}
	}
	return subjects
}
