// Package host fits opvet to the programs that run it among other analyzers and cache its results.
package host

import (
	"fmt"
	"go/ast"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// Wrap returns an analyzer that runs root, and hands each diagnostic to report.
//
// Root and all that it requires run as one pass. Hosts pay for each pass with facts in every
// dependency, and gopls drops a panic without a word, which the one pass turns into a diagnostic.
// Hosts cache facts under the name of their pass, so that name ends in salt.
func Wrap(root *analysis.Analyzer, salt string, report func(*analysis.Pass, analysis.Diagnostic)) *analysis.Analyzer {
	steps := inOrder(nil, root)
	whole := &analysis.Analyzer{
		Name: root.Name + "_" + salt, Doc: root.Doc, URL: root.URL,
		FactTypes:  []analysis.Fact{new(failure)},
		ResultType: reflect.TypeFor[[]analysis.Diagnostic](),
		Run: func(pass *analysis.Pass) (any, error) {
			diagnostics, failed := runSteps(pass, steps)
			if failed != nil {
				pass.ExportPackageFact(failed)
				return failed.diagnostics(pass), nil
			}
			return diagnostics, nil
		},
	}
	for _, step := range steps {
		whole.FactTypes = append(whole.FactTypes, step.FactTypes...)
	}
	return &analysis.Analyzer{
		Name: root.Name, Doc: root.Doc, URL: root.URL,
		Requires: []*analysis.Analyzer{whole},
		Run: func(pass *analysis.Pass) (any, error) {
			for _, d := range pass.ResultOf[whole].([]analysis.Diagnostic) {
				report(pass, d)
			}
			return nil, nil
		},
	}
}

// inOrder adds a to steps, after all that it requires.
func inOrder(steps []*analysis.Analyzer, a *analysis.Analyzer) []*analysis.Analyzer {
	if slices.Contains(steps, a) {
		return steps
	}
	for _, required := range a.Requires {
		steps = inOrder(steps, required)
	}
	return append(steps, a)
}

func runSteps(pass *analysis.Pass, steps []*analysis.Analyzer) (diagnostics []analysis.Diagnostic, failed *failure) {
	for _, imported := range pass.Pkg.Imports() {
		if below := new(failure); pass.ImportPackageFact(imported, below) {
			return nil, below
		}
	}
	defer func() {
		if cause := recover(); cause != nil {
			failed = &failure{pass.Pkg.Path(), fmt.Sprint(cause)}
		}
	}()
	inner := *pass
	inner.ResultOf = map[*analysis.Analyzer]any{}
	inner.Report = func(d analysis.Diagnostic) { diagnostics = append(diagnostics, d) }
	for _, step := range steps {
		inner.Analyzer = step
		result, err := step.Run(&inner)
		if err != nil {
			return nil, &failure{pass.Pkg.Path(), err.Error()}
		}
		inner.ResultOf[step] = result
	}
	return diagnostics, nil
}

// A failure is a fact, because hosts show no diagnostic of a dependency, and its importers lack its other facts.
type failure struct{ Package, Cause string }

func (*failure) AFact() {}

func (f *failure) diagnostics(pass *analysis.Pass) (diagnostics []analysis.Diagnostic) {
	// Every file gets it: an editor shows the one that is open, and golangci-lint hides some.
	cause, _, _ := strings.Cut(f.Cause, "\n")
	for _, file := range pass.Files {
		if !ast.IsGenerated(file) {
			diagnostics = append(diagnostics, analysis.Diagnostic{
				Pos: file.Package, End: file.Name.End(), Category: "failure", URL: pass.Analyzer.URL + "/issues",
				Message: fmt.Sprintf("this package was not checked, because opvet failed on %s: %s", f.Package, cause),
			})
		}
	}
	return diagnostics
}
