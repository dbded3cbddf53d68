package reference

import (
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/model"
	"github.com/opvet/opvet/passes/surface"
)

// Analyzer gives the prose of a package and of its direct imports, for hosts that see one package at a time.
// Handing on the texts of all imports would make facts grow with the square of a module.
var Analyzer = &analysis.Analyzer{
	Name:       "opvettexts",
	Doc:        "gather the help and the messages of a program",
	Requires:   []*analysis.Analyzer{surface.Analyzer},
	FactTypes:  []analysis.Fact{new(proseFact)},
	ResultType: reflect.TypeFor[[]*ir.Prose](),
	Run: func(pass *analysis.Pass) (any, error) {
		m := pass.ResultOf[surface.Analyzer].(*model.Model)
		if m == nil || m.Program.Prose == nil {
			return []*ir.Prose(nil), nil
		}
		own := *m.Program.Prose
		own.Names, own.Unseen, own.Declared = nil, slices.Clone(own.Unseen), unevaluated(m)
		all := []*ir.Prose{&own}
		for _, imported := range pass.Pkg.Imports() {
			if fact := new(proseFact); pass.ImportPackageFact(imported, fact) {
				all = append(all, &fact.Prose)
				own.Unseen, own.Declared = append(own.Unseen, fact.Prose.Unseen...), append(own.Declared, fact.Prose.Declared...)
			}
		}
		slices.Sort(own.Unseen)
		slices.Sort(own.Declared)
		own.Unseen, own.Declared = slices.Compact(own.Unseen), slices.Compact(own.Declared)
		if !m.Program.Main && len(own.Texts)+len(own.Unseen)+len(own.Declared) > 0 {
			pass.ExportPackageFact(&proseFact{own})
		}
		return all, nil
	},
}

// A proseFact has the texts of one package, and the words that it or any of its imports may have hidden from the model.
type proseFact struct{ Prose ir.Prose }

// AFact implements analysis.Fact.
func (*proseFact) AFact() {}

// unevaluated returns the names that a package gives to a library in code that its evaluation did not run.
func unevaluated(m *model.Model) []string {
	seen := map[string]bool{}
	for _, set := range m.FlagSets {
		for _, entry := range set.Entries {
			seen[entry.Name.Text] = true
		}
	}
	for _, c := range m.Commands {
		seen[c.Name.Text] = true
	}
	return slices.DeleteFunc(slices.Clone(m.Program.Prose.Declared), func(name string) bool { return seen[name] })
}
