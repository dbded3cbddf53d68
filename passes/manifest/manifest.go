// Package manifest makes a main package's manifest from its model, and holds the checked-in one against it.
//
// It lists only what is known. Whatever may be more, or other, than it says is marked unresolved.
package manifest

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/manifest"
	"github.com/opvet/opvet/internal/settings"
	"github.com/opvet/opvet/model"
)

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
	// Faults are the findings that keep it from being written.
	Faults []finding.Finding
	// Exhausted lists the functions that the evaluator cut short.
	Exhausted []finding.Position

	Refusals []string // the messages of the verdicts that may become Faults
}

// Admit looks at a finding of the draft's package, and reports whether a lint run shows it.
// What no manifest may hold is a fault of the draft, but of the program only once it has a manifest.
func (d *Draft) Admit(f finding.Finding) bool {
	if d == nil || !slices.ContainsFunc(d.Refusals, func(message string) bool { return strings.HasPrefix(f.Message, message) }) {
		return true
	}
	d.Faults = append(d.Faults, f)
	return d.CheckedIn
}

// Options say how much Run does.
type Options struct {
	Drift bool // the package was loaded as it is for manifests, so a difference is drift
	Asked bool // write the draft out even if there is no manifest to hold it against
}

// Run returns the draft of a main package, or nil for any other. It adds to the model's verdicts what
// no manifest may hold, and what is wrong with the checked-in one.
func Run(m *model.Model, s *settings.Settings, o Options) *Draft {
	pkg := m.Program.Pkg
	if !m.Program.Main || pkg.ThirdParty || s.Root == "" {
		return nil
	}
	b := &builder{
		Model: m, root: s.Root, methods: map[string][]model.Place{}, paths: map[string][]model.Place{},
		out: &manifest.Manifest{Source: manifest.Source{Format: manifest.FormatGo, GOOS: s.Build.GOOS, GOARCH: s.Build.GOARCH, Tags: s.Build.Tags}},
	}
	tools := b.admit()
	d := &Draft{Package: pkg.Path, Dir: s.Root, File: s.ManifestOf(pkg.Path, pkg.Dir), Refusals: b.refusals}
	data, err := read(d.File)
	if d.CheckedIn = !errors.Is(err, fs.ErrNotExist); d.CheckedIn || o.Asked {
		b.complete(d, tools)
	}
	if d.CheckedIn {
		b.check(d, data, err, o.Drift)
	}
	if m.Logic == nil && len(m.Verdicts) > 0 {
		m.Logic = logic.New() // without it no rule runs, as there is nothing to judge
	}
	return d
}

func (b *builder) complete(d *Draft, tools []*model.Tool) {
	b.operations(tools)
	b.commands()
	for _, at := range b.Exhausted {
		b.out.Unresolved = append(b.out.Unresolved, manifest.MoreOperations, manifest.MoreCommands)
		d.Exhausted = append(d.Exhausted, at.Position())
	}
	d.Bytes, d.Summary = b.out.Bytes(), b.out.Summary()
	d.Empty = len(b.out.Operations)+len(b.out.Commands)+len(b.out.Unresolved) == 0
}

type builder struct {
	*model.Model
	root     string
	out      *manifest.Manifest
	refusals []string
	// The declarations behind the entries, by method and by joined path.
	methods, paths map[string][]model.Place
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
