package analyzers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/analyzers/reference"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/settings"
	"github.com/opvet/opvet/internal/text/document"
)

// JudgeTexts returns the findings in the help and the messages of some packages, and the directives that silence others.
// With whole, they are all that their module has. settingsOf gives the settings for a file.
func JudgeTexts(m *reference.Module, packages []reference.Package, whole bool, settingsOf func(file string) *settings.Settings) (findings []finding.Finding, silenced []Ignore) {
	faults := m.CheckSource(packages, whole)
	if len(faults) == 0 {
		return nil, nil
	}
	all := new(Fact)
	for _, p := range packages {
		if p.Prose != nil {
			directives, _ := readDirectives(&ir.Unit{Directives: p.Prose.Directives})
			for _, d := range directives {
				all.Ignores = append(all.Ignores, d.Ignore)
			}
		}
	}
	slices.SortFunc(all.Ignores, compareIgnores)
	for _, f := range faults {
		silencers := all.silencers(&check.Proof{Finding: f.Finding, Places: f.Lines})
		if silenced = append(silenced, silencers...); len(silencers) == 0 && configure(&f.Finding, settingsOf(f.File)) {
			findings = append(findings, f.Finding)
		}
	}
	return findings, silenced
}

// judgeProgramTexts is JudgeTexts for one main package and its imports. A pass can report only in its own package.
func judgeProgramTexts(program *ir.Program, offer *reference.Offer, texts []*ir.Prose, s *settings.Settings) []finding.Finding {
	if !program.Main || offer == nil {
		return nil
	}
	packages := []reference.Package{{Offer: offer}}
	for _, prose := range texts {
		packages = append(packages, reference.Package{Prose: prose, Programs: []string{program.Pkg.Path}})
	}
	findings, _ := JudgeTexts(reference.NewModule(packages), packages, false, func(string) *settings.Settings { return s })
	for i, f := range findings {
		if !slices.ContainsFunc(program.Files, func(file ir.File) bool { return f.File == program.Prose.Position(ir.Spot{File: file.Name}).File }) {
			findings[i].Anchor = program.Clause.Position()
		}
	}
	return findings
}

// JudgeDocument returns the findings in a file that is not Go, with its directives and its module's settings applied.
// It also returns the file's generated sections.
func JudgeDocument(checker *reference.DocumentChecker, subjects []reference.Subject, d reference.Document, s *settings.Settings) (findings []finding.Finding, sections []reference.Section) {
	faults, comments := checker.Check(d)
	sections = reference.Sections(d, comments, subjects)
	// What is wrong in generated text is reported in the source.
	faults = append(slices.DeleteFunc(faults, func(f reference.DocumentFault) bool {
		return slices.ContainsFunc(sections, func(s reference.Section) bool { return s.Marker.End <= f.Offset && f.Offset < s.End })
	}), reference.Drift(d, sections)...)
	silenced := make([]bool, len(faults))
	complain := func(c document.Comment, format string, args ...any) {
		r, message := directiveInvalid, fmt.Sprintf(format, args...)
		findings = append(findings, finding.Finding{Code: r.Code, Rule: r.Name, Severity: r.Severity, Message: message, Subject: message, Position: d.Position(c.Start)})
	}
	for _, c := range slices.DeleteFunc(comments, reference.IsMarker) {
		words := strings.Fields(c.Text)
		if words[0] != "opvet:ignore" || len(words) < 2 {
			complain(c, "%s is no directive; write opvet:ignore RULE reason", c.Text)
			continue
		}
		for name := range strings.SplitSeq(words[1], ",") {
			rule, used := slices.IndexFunc(rules, func(r *check.Rule) bool { return r.Is(name) }), false
			for i, f := range faults {
				if rule >= 0 && f.Code == rules[rule].Code && c.From <= f.Offset && f.Offset < c.To {
					silenced[i], used = true, true
				}
			}
			switch {
			case rule < 0:
				complain(c, "opvet:ignore names %q, which is no rule; opvet explain lists them", name)
			case len(words) == 2:
				complain(c, "opvet:ignore %s lacks a reason", name)
			case !used:
				complain(c, "opvet:ignore %s silences nothing", name)
			}
		}
	}
	for i, f := range faults {
		if !silenced[i] {
			findings = append(findings, f.Finding)
		}
	}
	kept := findings[:0]
	for _, f := range findings {
		if configure(&f, s) {
			kept = append(kept, f)
		}
	}
	return kept, sections
}
