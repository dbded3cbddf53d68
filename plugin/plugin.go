// Package plugin is opvet as a module plugin of golangci-lint. Importing it registers the linter opvet.
package plugin

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/opvet/opvet/analyzers"
	"github.com/opvet/opvet/internal/host"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/internal/settings"
)

func init() { register.Plugin("opvet", New) }

// Settings are those under linters.settings.custom.opvet.settings. They add to those of .opvet.yml.
type Settings struct {
	Disable []string `json:"disable"` // rules, by code or name
	Tests   bool     `json:"tests"`   // whether _test.go files count
}

type linter struct {
	disabled map[string]bool // by code
	tests    bool
}

// New returns the linter for the settings that golangci-lint has read.
func New(raw any) (register.LinterPlugin, error) {
	s, err := register.DecodeSettings[Settings](raw)
	if err != nil {
		return nil, fmt.Errorf("%w (the keys are disable and tests; the others belong in %s)", err, settings.FileName)
	}
	l, rules := &linter{disabled: map[string]bool{}, tests: s.Tests}, analyzers.Rules()
	for _, word := range s.Disable {
		i := slices.IndexFunc(rules, func(r rule.Info) bool { return r.Is(word) })
		if i < 0 {
			return nil, fmt.Errorf("disable: unknown rule %q (opvet explain lists the rules)", word)
		}
		l.disabled[rules[i].Code] = true
	}
	return l, nil
}

func (*linter) GetLoadMode() string { return register.LoadModeTypesInfo }

func (l *linter) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	if err := analyzers.Analyzer.Flags.Set("tests", strconv.FormatBool(l.tests)); err != nil {
		return nil, err
	}
	roots := host.Roots()
	// golangci-lint caches issues under the names of all the analyzers that it runs.
	salt := &analysis.Analyzer{
		Name: fmt.Sprintf("opvetsalt_%.8x", host.FindingSalt(roots...)),
		Doc:  "keep the issues found with other settings or manifests out of this run",
		Run:  func(*analysis.Pass) (any, error) { return nil, nil },
	}
	return []*analysis.Analyzer{host.Wrap(analyzers.Analyzer, fmt.Sprintf("%.8x", host.FactSalt(roots...)), l.report), salt}, nil
}

// report folds related information into the message. golangci-lint would make an issue of each
// entry, in the wrong file and out of reach of the finding's //nolint.
func (l *linter) report(pass *analysis.Pass, d analysis.Diagnostic) {
	if l.disabled[d.Category] {
		return
	}
	for _, related := range d.Related {
		at := pass.Fset.Position(related.Pos)
		if name, err := filepath.Rel(pass.Module.Dir, at.Filename); err == nil && filepath.IsLocal(name) {
			at.Filename = filepath.ToSlash(name)
		}
		d.Message += fmt.Sprintf(" [%s: %s]", at, related.Message)
	}
	d.Related = nil
	pass.Report(d)
}
