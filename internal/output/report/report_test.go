package report_test

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/output/report"
	"github.com/opvet/opvet/internal/rule"
)

func sample(t *testing.T) *report.Report {
	t.Helper()
	dir := t.TempDir()
	file := filepath.Join(dir, "a, b.go")
	if err := os.WriteFile(file, []byte("package p\r\n\tf(\"é😀\", \"nome\")\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	at := finding.Position{File: file, Line: 2, Column: 14}
	return &report.Report{
		Dir: dir, Checkout: dir, Version: "v1.0.0",
		Rules: []rule.Info{
			{Code: "OP103", Name: "command-orphan", Severity: finding.Warning, Summary: "s", Doc: "d"},
			{Code: "OP306", Name: "flag-unknown", Severity: finding.Error, Summary: "s", Doc: "d"},
		},
		Findings: []finding.Finding{
			{Code: "OP103", Rule: "command-orphan", Severity: finding.Warning, Message: "<lost>", Position: finding.Position{File: filepath.Join(dir, "z", "gone.go"), Line: 1, Column: 1}},
			{
				Code: "OP306", Rule: "flag-unknown", Severity: finding.Error, Message: "100% [a](b)", Position: at,
				Related: []finding.Related{{Message: "here", Position: finding.Position{File: file, Line: 1, Column: 1}}},
				Fix:     &finding.Fix{Message: "rename", Edits: []finding.Edit{{Position: at, Old: `"nome"`, New: `"name"`}}},
			},
		},
	}
}

func write(t *testing.T, name string, r *report.Report) string {
	t.Helper()
	format, err := report.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := format(&out, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestText(t *testing.T) {
	r := sample(t)
	expect(t, write(t, "text", r), "a, b.go:2:14: OP306 100% [a](b)\nz/gone.go:1:1: OP103 <lost>\n")
	r.Excerpts = true
	expect(t, write(t, "text", r), `a, b.go:2:14: OP306 100% [a](b)
     2 | f("é😀", "nome")
       |         ^
  a, b.go:1:1: here

z/gone.go:1:1: OP103 <lost>

`)
	r.Color = true
	if got := write(t, "text", r); !strings.Contains(got, "\x1b[1;31mOP306") || !strings.Contains(got, "\x1b[1;33mOP103") {
		t.Errorf("no colour by severity in %q", got)
	}
}

func TestJSON(t *testing.T) {
	expect(t, write(t, "json", &report.Report{}), "[]\n")
	expect(t, strings.Join(strings.Fields(write(t, "json", sample(t))), ""),
		`[{"code":"OP306","rule":"flag-unknown","severity":"error","message":"100%[a](b)","file":"a,b.go","line":2,"column":14,`+
			`"related":[{"message":"here","file":"a,b.go","line":1,"column":1}]},`+
			`{"code":"OP103","rule":"command-orphan","severity":"warning","message":"<lost>","file":"z/gone.go","line":1,"column":1,"related":[]}]`)
}

func TestGitHub(t *testing.T) {
	expect(t, write(t, "github", sample(t)),
		"::error file=a%2C b.go,line=2,col=14,title=OP306 flag-unknown::100%25 [a](b)%0Aa, b.go:1:1: here\n"+
			"::warning file=z/gone.go,line=1,col=1,title=OP103 command-orphan::<lost>\n")
}

func TestSARIF(t *testing.T) {
	read := func(r *report.Report) *sarif.Run {
		var doc sarif.Report
		if err := json.Unmarshal([]byte(write(t, "sarif", r)), &doc); err != nil {
			t.Fatal(err)
		}
		if err := doc.Validate(); err != nil {
			t.Fatal(err)
		}
		return doc.Runs[0]
	}
	r := sample(t)
	result := read(r).Results[0]
	at := result.Locations[0].PhysicalLocation
	deleted := result.Fixes[0].ArtifactChanges[0].Replacements[0].DeletedRegion
	if *at.ArtifactLocation.URI != "a,%20b.go" || *at.Region.StartColumn != 11 || *deleted.EndColumn != 17 ||
		result.RuleIndex != 1 || len(result.RelatedLocations) != 1 || *result.Message.Text != `100% \[a\](b)` {
		t.Errorf("got %s", write(t, "sarif", r))
	}

	r.Findings = r.Findings[:1]
	r.Findings[0].Message = "is {0} or {}"
	if got := *read(r).Results[0].Message.Text; got != "is {{0}} or {{}}" {
		t.Errorf("braces are written as %q", got)
	}

	r.Findings, r.Incomplete = nil, errors.New("broken")
	if run := read(r); run.Results == nil || *run.Invocations[0].ExecutionSuccessful {
		t.Errorf("got %s", write(t, "sarif", r))
	}
}

func TestUsersTextStaysOnItsLine(t *testing.T) {
	pieces := []string{"\n", "\r", "\x1b[2J", "\u009b", "\u202e", "\u2028", "\x00", "\xff", "%0A", "::error::", "x"}
	random := rand.New(rand.NewPCG(1, 2))
	r := sample(t)
	r.Findings = r.Findings[1:]
	for range 200 {
		text := ""
		for range 5 {
			text += pieces[random.IntN(len(pieces))]
		}
		f := &r.Findings[0]
		f.Message, f.File, f.Related[0].Message = text, filepath.Join(r.Dir, text), text
		for _, name := range []string{"text", "github"} {
			line := strings.TrimSuffix(write(t, name, r), "\n")
			if strings.ContainsFunc(line, func(c rune) bool { return !unicode.IsGraphic(c) }) || name == "github" && strings.Count(line, "%0A") != 1 {
				t.Fatalf("%s wrote %q", name, line)
			}
		}
	}
}
