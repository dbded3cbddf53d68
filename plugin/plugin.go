// Package plugin is opvet as a module plugin of golangci-lint. Importing it registers the linter opvet.
package plugin

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/opvet/opvet/analyzers"
	"github.com/opvet/opvet/internal/driver"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/host"
	"github.com/opvet/opvet/internal/output/diagnostic"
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

	mu      sync.Mutex
	answers map[string]*host.Answer // by query
}

// New returns the linter for the settings that golangci-lint has read.
func New(raw any) (register.LinterPlugin, error) {
	s, err := register.DecodeSettings[Settings](raw)
	if err != nil {
		return nil, fmt.Errorf("%w (the keys are disable and tests; the others belong in %s)", err, settings.FileName)
	}
	l, rules := &linter{disabled: map[string]bool{}, tests: s.Tests, answers: map[string]*host.Answer{}}, analyzers.Rules()
	for _, word := range s.Disable {
		i := slices.IndexFunc(rules, func(r rule.Info) bool { return r.Is(word) })
		if i < 0 {
			return nil, fmt.Errorf("disable: unknown rule %q (opvet explain lists the rules)", word)
		}
		l.disabled[rules[i].Code] = true
	}
	return l, nil
}

// GetLoadMode asks for no types, since the driver loads the code by itself.
func (*linter) GetLoadMode() string { return register.LoadModeSyntax }

// BuildAnalyzers returns the analyzer that hands each package its findings, and one that does nothing.
// golangci-lint caches a package's issues under its source, that of its imports and the names of all
// analyzers. So the name of the second is a hash of whatever else those issues depend on.
func (l *linter) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	salt := &analysis.Analyzer{
		Name: "opvetsalt", Doc: "keep the issues of another state of the module out of this run",
		Run: func(*analysis.Pass) (any, error) { return nil, nil },
	}
	if c := parseCommandLine(os.Args[1:]); c.lints {
		for _, dir := range c.modules() {
			salt.Name += fmt.Sprintf("_%.8x", l.ask(l.query(dir, c.buildTags())).Salt())
		}
	}
	root := analyzers.Analyzer
	return []*analysis.Analyzer{{Name: root.Name, Doc: root.Doc, URL: root.URL, Run: l.run}, salt}, nil
}

// query is that of a plain run of opvet in dir.
func (l *linter) query(dir string, tags []string) driver.Query {
	s, err := settings.Find(dir) // the driver reports an error
	return driver.Query{Dir: dir, Tags: tags, Tests: l.tests || err == nil && s.Tests}
}

func (l *linter) ask(q driver.Query) *host.Answer {
	l.mu.Lock()
	defer l.mu.Unlock()
	key := fmt.Sprintf("%q %q %q", q.Dir, q.Tags, q.Patterns)
	if l.answers[key] == nil {
		l.answers[key] = host.Ask(context.Background(), q)
	}
	return l.answers[key]
}

func (l *linter) run(pass *analysis.Pass) (any, error) {
	files := sourceFiles(pass)
	if len(files) == 0 {
		return nil, nil
	}
	// By now golangci-lint has put its build tags into build.Default.
	dir := filepath.Dir(files[0].name)
	q := l.query(cmp.Or(settings.ModuleRoot(dir), dir), build.Default.BuildTags)
	var names []string
	for _, file := range files {
		if q.Tests || !strings.HasSuffix(file.name, "_test.go") {
			names = append(names, file.name)
		}
	}
	if len(names) == 0 {
		return nil, nil
	}
	answer := l.answerFor(q, names)
	if !answer.Covers(names[0]) {
		// An error of the analyzer would end the whole run. golangci-lint hides the issues of generated files.
		at := files[max(0, slices.IndexFunc(files, func(f sourceFile) bool { return !ast.IsGenerated(f.File) }))]
		cause, _, _ := strings.Cut(fmt.Sprint(answer.Err), "\n")
		pass.Reportf(at.Package, "opvet could not check this package: %s", cause)
		return nil, nil
	}
	converter := diagnostic.For(pass)
	for _, f := range answer.Findings {
		if slices.Contains(names, f.File) && !l.disabled[f.Code] {
			pass.Report(converter.Convert(flatten(f, q.Dir)))
		}
	}
	return nil, nil
}

// answerFor returns the answer for the files of one package. That is the module's, unless ./... leaves
// them out, as it does a package in testdata, or files that were named on the command line.
func (l *linter) answerFor(q driver.Query, files []string) *host.Answer {
	var answer *host.Answer
	for _, q.Patterns = range [][]string{nil, {filepath.Dir(files[0])}, files} {
		if answer = l.ask(q); answer.Covers(files[0]) || answer.Failed(filepath.Dir(files[0])) {
			break
		}
	}
	return answer
}

type sourceFile struct {
	*ast.File
	name string
}

// sourceFiles leaves out the files that cgo makes up. For one that it has rewritten, the name is the original's.
func sourceFiles(pass *analysis.Pass) (files []sourceFile) {
	for _, file := range pass.Files {
		name := pass.Fset.Position(file.Package).Filename
		if !strings.HasSuffix(name, ".go") {
			name = pass.Fset.File(file.Package).Name() // a //line directive names the input of a generator
		}
		if strings.HasSuffix(name, ".go") && !strings.HasPrefix(filepath.Base(name), "_") {
			files = append(files, sourceFile{file, name})
		}
	}
	return files
}

// flatten puts into the message what golangci-lint has no place for. It would make an issue of each related
// place, out of reach of the finding's //nolint, and it takes a severity only from its own rules on the text.
func flatten(f finding.Finding, root string) finding.Finding {
	for _, related := range f.Related {
		name := related.File
		if rel, err := filepath.Rel(root, name); err == nil && filepath.IsLocal(rel) {
			name = filepath.ToSlash(rel)
		}
		f.Message += fmt.Sprintf(" [%s:%d:%d: %s]", name, related.Line, related.Column, related.Message)
	}
	if f.Severity == finding.Warning {
		f.Message += " (warning)"
	}
	f.Related = nil
	return f
}
