package analyzers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
)

var directiveInvalid = &check.Rule{Info: rule.Info{
	Code: "OP901", Name: "directive-invalid", Severity: finding.Warning,
	Summary: "an `//opvet:` comment is malformed, lacks a reason, or silences nothing",
	Doc: "`//opvet:ignore RULE reason` silences a rule, given by code or name, on its own line, or on the next line of code when it stands alone. " +
		"That may be a finding's line or one of its related lines. Several rules are separated by commas.\n\n" +
		"It takes the whole module to tell that a directive silences nothing, so `go vet` does not report that.",
	Bad: `func main() {
	//opvet:ignore OP305
	flag.Bool("-legacy", false, "")
}`,
	Good: `func main() {
	//opvet:ignore OP305 a test of the panic
	flag.Bool("-legacy", false, "")
}`,
}}

// Ignore is one rule of a valid //opvet:ignore.
type Ignore struct {
	Line string // that it silences, see lineOf
	Code string
}

// lineOf names a line in a way that holds in every package and on every machine.
func lineOf(at ir.Loc) string {
	at.Col = 0
	return at.Key()
}

// Directive is a valid directive, with the finding that it is if it silences nothing.
type Directive struct {
	Ignore
	Unused finding.Finding
}

func directiveFinding(at ir.Loc, format string, args ...any) finding.Finding {
	r, message := directiveInvalid, fmt.Sprintf(format, args...)
	return finding.Finding{Code: r.Code, Rule: r.Name, Severity: r.Severity, Message: message, Subject: message, Position: at.Position()}
}

// readDirectives returns a unit's valid directives, and findings for the others.
func readDirectives(unit *ir.Unit) (valid []Directive, invalid []finding.Finding) {
	for _, d := range unit.Directives {
		words := strings.Fields(strings.TrimPrefix(d.Text, "//"))
		if words[0] != "opvet:ignore" || len(words) < 2 {
			invalid = append(invalid, directiveFinding(d.At, "%s is no directive; write //opvet:ignore RULE reason", d.Text))
			continue
		}
		target := ir.Loc{Decl: d.At.Decl, Pos: ir.Pos{Line: d.Target}}
		names := strings.Split(words[1], ",")
		for _, name := range names {
			i := slices.IndexFunc(rules, func(r *check.Rule) bool { return r.Is(name) })
			if i < 0 {
				invalid = append(invalid, directiveFinding(d.At, "//opvet:ignore names %q, which is no rule; opvet explain lists them", name))
				continue
			}
			unused := directiveFinding(d.At, "//opvet:ignore %s silences nothing", name)
			if len(names) == 1 {
				unused.Fix = &finding.Fix{Message: "remove the directive", Edits: []finding.Edit{{Position: unused.Position, Old: d.Text}}}
			}
			// One without a reason silences all the same, so that the one mistake gives one finding.
			if len(words) == 2 || strings.HasPrefix(words[2], "//") {
				invalid = append(invalid, directiveFinding(d.At, "//opvet:ignore %s lacks a reason", name))
				unused = finding.Finding{}
			}
			valid = append(valid, Directive{Ignore{lineOf(target), rules[i].Code}, unused})
		}
	}
	return valid, invalid
}
