package driver

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/analyzers"
	"github.com/opvet/opvet/internal/driver/golist"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/internal/settings"
	"github.com/opvet/opvet/passes/manifest"
)

// manifestFindings returns the findings on manifests that belong to no Go package, in each module but the others.
func (r *run) manifestFindings(drafts []*manifest.Draft, others []golist.Folder) (findings []finding.Finding) {
	rules := analyzers.Rules()
	for _, module := range r.workspace.toolchain.Modules {
		s, err := settings.Find(module.Dir)
		if err != nil || slices.ContainsFunc(others, func(other golist.Folder) bool { return other.Dir == module.Dir }) {
			continue // faulty settings are reported by whoever analyses the module
		}
		for _, f := range manifest.ModuleFaults(s, drafts) {
			info := rules[slices.IndexFunc(rules, func(r rule.Info) bool { return r.Code == f.Code })]
			if s.Enabled(info) && !s.Excluded(f.File) {
				findings = append(findings, finding.Finding{
					Code: info.Code, Rule: info.Name, Severity: s.Severity(info), Subject: f.Part, Message: strings.TrimPrefix(f.Path+": "+f.Message, ": "),
					Position: finding.Position{File: f.File, Line: f.Line, Column: f.Column},
				})
			}
		}
	}
	return findings
}
