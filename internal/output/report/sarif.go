package report

import (
	"io"
	"net/url"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
)

func writeSARIF(w io.Writer, r *Report) error {
	run := sarif.NewRunWithInformationURI("opvet", "https://github.com/opvet/opvet").WithColumnKind("utf16CodeUnits")
	run.Tool.Driver.WithVersion(r.Version)
	for _, info := range r.Rules {
		run.Tool.Driver.AddRule(sarifRule(info))
	}
	invocation := sarif.NewInvocation().WithExecutionSuccessful(r.Incomplete == nil)
	if r.Incomplete != nil {
		invocation.AddToolExecutionNotification(sarif.NewNotification().WithLevel("error").WithMessage(sarifMessage(r.Incomplete.Error())))
	}
	run.AddInvocation(invocation)

	for _, f := range r.sorted() {
		result := sarif.NewRuleResult(f.Code).
			WithRuleIndex(slices.IndexFunc(r.Rules, func(info rule.Info) bool { return info.Code == f.Code })).
			WithLevel(string(f.Severity)).
			WithMessage(sarifMessage(f.Message)).
			AddLocation(r.sarifLocation(f.Position))
		if f.Fingerprint != "" {
			result.WithPartialFingerprints(map[string]string{"opvet/v1": f.Fingerprint})
		}
		for i, related := range f.Related {
			result.AddRelatedLocation(r.sarifLocation(related.Position).WithID(i + 1).WithMessage(sarifMessage(related.Message)))
		}
		if f.Fix != nil && len(f.Fix.Edits) > 0 {
			result.AddFixe(r.sarifFix(f.Fix))
		}
		run.AddResult(result)
	}
	if err := sarif.NewReport().AddRun(run).PrettyWrite(w); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

func sarifRule(info rule.Info) *sarif.ReportingDescriptor {
	text := func(s string) *sarif.MultiformatMessageString {
		return sarif.NewMultiformatMessageString().WithText(braces.Replace(s))
	}
	lead, _, _ := strings.Cut(strings.TrimSpace(info.Doc), "\n\n")
	return sarif.NewReportingDescriptor().WithID(info.Code).WithName(info.Name).WithHelpURI(info.URL()).
		WithShortDescription(text(info.Summary)).
		WithFullDescription(text(lead)).
		WithHelp(text(info.Doc).WithMarkdown(braces.Replace(info.Doc))).
		WithDefaultConfiguration(sarif.NewReportingConfiguration().WithLevel(string(info.Severity)).WithEnabled(!info.Off))
}

// braces keeps text from being read as a placeholder such as {0} (SARIF 2.1.0, section 3.11.5).
var braces = strings.NewReplacer("{", "{{", "}", "}}")

// sarifMessage keeps users' text from being read as a placeholder, or as an embedded link, [text](target).
func sarifMessage(text string) *sarif.Message {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarif.NewTextMessage(braces.Replace(text))
}

func (r *Report) sarifLocation(p finding.Position) *sarif.Location {
	return sarif.NewLocationWithPhysicalLocation(
		sarif.NewPhysicalLocation().WithArtifactLocation(r.sarifArtifact(p.File)).WithRegion(r.sarifStart(p)))
}

func (r *Report) sarifArtifact(file string) *sarif.ArtifactLocation {
	return sarif.NewSimpleArtifactLocation((&url.URL{Path: Relative(r.Checkout, file)}).String())
}

func (r *Report) sarifStart(p finding.Position) *sarif.Region {
	column := max(p.Column, 1)
	if before, ok := r.before(p); ok {
		column = 1 + utf16Len(before)
	}
	return sarif.NewRegion().WithStartLine(max(p.Line, 1)).WithStartColumn(column)
}

func (r *Report) sarifFix(fix *finding.Fix) *sarif.Fix {
	out := sarif.NewFix().WithDescription(sarifMessage(fix.Message))
	changes := map[string]*sarif.ArtifactChange{}
	for _, edit := range fix.Edits {
		if changes[edit.File] == nil {
			changes[edit.File] = sarif.NewArtifactChange().WithArtifactLocation(r.sarifArtifact(edit.File))
			out.AddArtifactChange(changes[edit.File])
		}
		deleted := r.sarifStart(edit.Position)
		lines := strings.Split(edit.Old, "\n")
		start := *deleted.StartColumn
		if len(lines) > 1 {
			start = 1
		}
		deleted.WithEndLine(edit.Line + len(lines) - 1).WithEndColumn(start + utf16Len(lines[len(lines)-1]))
		changes[edit.File].AddReplacement(sarif.NewReplacement().WithDeletedRegion(deleted).
			WithInsertedContent(sarif.NewArtifactContent().WithText(edit.New)))
	}
	return out
}

func utf16Len(text string) int { return len(utf16.Encode([]rune(text))) }
