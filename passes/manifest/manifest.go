// Package manifest makes a main package's manifest from its model, and compares the checked-in one with it.
// It only records what it finds: the rules in analyzers/contract report that.
//
// A manifest lists only what is known. Whatever may be more, or other, than it says is marked unresolved.
package manifest

import (
	"errors"
	"io/fs"
	"path/filepath"
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/manifest"
	"github.com/opvet/opvet/internal/settings"
	"github.com/opvet/opvet/model"
	"github.com/opvet/opvet/passes/lower"
	"github.com/opvet/opvet/passes/surface"
)

// Analyzer gives the Result of a main package, and nil for any other.
var Analyzer = &analysis.Analyzer{
	Name:       "opvetmanifest",
	Doc:        "make a program's manifest, and compare the checked-in one with it",
	Requires:   []*analysis.Analyzer{lower.Analyzer, surface.Analyzer},
	ResultType: reflect.TypeFor[*Result](),
	Run: func(pass *analysis.Pass) (any, error) {
		m := pass.ResultOf[surface.Analyzer].(*model.Model)
		if m == nil {
			return (*Result)(nil), nil
		}
		return Run(m, pass.ResultOf[lower.Analyzer].(*lower.Result).Settings, false), nil
	},
}

// Result is what the pass finds of one program.
type Result struct {
	Draft *Draft
	// Name is the manifest's path from the module's root.
	Name string
	// BadNames are the tools whose names cannot be methods. The draft leaves them out.
	BadNames []*model.Tool
	// ShapelessResults are the tools whose result is an object that has neither properties nor a name.
	ShapelessResults []*model.Tool
	// Unreadable is why the checked-in manifest cannot be read, or nil.
	Unreadable error
	// Differences are the faults of the checked-in manifest or, if it has none, the parts in which it is stale.
	Differences []Difference
}

// Draft is a main package's manifest as its source gives it now.
type Draft struct {
	Package string
	// Dir is the folder of its module, and File where the manifest belongs.
	Dir, File string
	CheckedIn bool // File exists
	// The next three are set only if File exists or the draft was asked for.
	Bytes   []byte
	Summary string
	Empty   bool // the program exposes nothing
	// Faults are the findings that keep it from being written. Whoever runs the rules fills them in.
	Faults []finding.Finding
}

// Run is what Analyzer does. With always, it writes the draft out even if no manifest is checked in.
func Run(m *model.Model, s *settings.Settings, always bool) *Result {
	pkg := m.Program.Pkg
	if !m.Program.Main || pkg.ThirdParty || s.Root == "" {
		return nil
	}
	d := &Draft{Package: pkg.Path, Dir: s.Root, File: s.ManifestOf(pkg.Path, pkg.Dir)}
	b := &builder{
		Model: m, root: s.Root, result: &Result{Draft: d}, declared: map[entry][]model.Place{},
		out: &manifest.Manifest{Source: manifest.Source{Format: manifest.FormatGo, GOOS: s.Build.GOOS, GOARCH: s.Build.GOARCH, Tags: s.Build.Tags}},
	}
	b.result.Name, _ = b.relative(d.File)
	tools := b.publicTools()
	data, err := read(d.File)
	if d.CheckedIn = !errors.Is(err, fs.ErrNotExist); d.CheckedIn || always {
		b.complete(d, tools)
	}
	if d.CheckedIn {
		b.compare(data, err)
	}
	return b.result
}

func (b *builder) complete(d *Draft, tools []*model.Tool) {
	b.operations(tools)
	b.primitives()
	b.commands()
	for _, gap := range b.Gaps {
		b.out.Unanalysed = append(b.out.Unanalysed, gap.Why)
		if gap.Tools {
			b.out.Unresolved = append(b.out.Unresolved, manifest.MoreOperations)
		}
		if gap.Commands {
			b.out.Unresolved = append(b.out.Unresolved, manifest.MoreCommands)
		}
	}
	d.Bytes, d.Summary = b.out.Bytes(), b.out.Summary()
	d.Empty = b.out.Empty() && len(b.out.Unresolved) == 0
}

type builder struct {
	*model.Model
	root   string
	out    *manifest.Manifest
	result *Result
	// declared holds the declarations behind each entry of the manifest.
	declared map[entry][]model.Place
}

// entry names an entry of a manifest by its list, such as manifest.MoreOperations, and its name there.
type entry struct{ list, name string }

func (b *builder) declare(list, name string, place model.Place) {
	b.declared[entry{list, name}] = append(b.declared[entry{list, name}], place)
}

// relative names a file as a manifest does, whatever the machine.
func (b *builder) relative(file string) (name string, inModule bool) {
	rel, err := filepath.Rel(b.root, file)
	if err != nil || !filepath.IsLocal(rel) {
		return file, false
	}
	return filepath.ToSlash(rel), true
}

// text returns a string if it is known, and otherwise adds its pointer to unresolved.
func text(name model.Name, pointer string, unresolved *[]string) string {
	if !name.Known {
		*unresolved = append(*unresolved, pointer)
		return ""
	}
	return name.Text
}

// texts is text for a list, from which it leaves out what is not known.
func texts(names []model.Name, pointer string, unresolved *[]string) (list []string) {
	for _, name := range names {
		if s := text(name, pointer, unresolved); s != "" {
			list = append(list, s)
		}
	}
	return list
}

// truth is text for a bool.
func truth(t model.Truth, pointer string, unresolved *[]string) bool {
	if t == model.Unsure {
		*unresolved = append(*unresolved, pointer)
	}
	return t == model.Yes
}
