package lower

import (
	"fmt"
	"go/build"
	"path/filepath"
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/opvet/opvet/internal/engine/embeds"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/settings"
)

// Analyzer lowers each package, and hands what importers need of it on as a fact.
var Analyzer = &analysis.Analyzer{
	Name:       "opvetlower",
	Doc:        "lower the code that declares MCP tools, commands and flags",
	FactTypes:  []analysis.Fact{new(Fact)},
	ResultType: reflect.TypeFor[*Result](),
	Run:        run,
}

// Tests makes Analyzer read _test.go files, whatever the settings say.
var Tests bool

// SettingsText holds the settings of every package, in place of any file, unless it is empty.
var SettingsText string

// Fact is a package's export.
type Fact struct{ Code *ir.Export }

// AFact implements analysis.Fact.
func (*Fact) AFact() {}

func (f *Fact) String() string { return fmt.Sprintf("%d declarations", len(f.Code.Decls())) }

// Result is what Analyzer gives. Program is nil for a package that is not wanted.
type Result struct {
	Program  *ir.Program
	Settings *settings.Settings
	// SettingsError says why Settings are the defaults and not those of the module's file.
	SettingsError error
}

func run(pass *analysis.Pass) (any, error) {
	var paths []string
	var imports []*ir.Export
	for _, imported := range pass.Pkg.Imports() {
		paths = append(paths, imported.Path())
		if fact := new(Fact); pass.ImportPackageFact(imported, fact) {
			imports = append(imports, fact.Code)
		}
	}
	result := &Result{Settings: new(settings.Settings)}
	files := sourceFiles(pass.Fset, pass.Files, true)
	if len(files) == 0 || standard(pass.Pkg.Path(), pass.Module) {
		return result, nil
	}
	if !thirdParty(pass.Module) {
		if s, err := findSettings(pass.Fset.Position(files[0].Package).Filename); err != nil {
			result.SettingsError = err
		} else {
			result.Settings = s
		}
	}
	extent := ExtentOf(pass.Pkg.Path(), pass.Module, paths, result.Settings.Forks)
	if extent == Nothing {
		return result, nil
	}
	if extent == Helpers {
		imports = nil
	}
	ignored := pass.IgnoredFiles
	if pass.ReadFile == nil {
		ignored = nil
	}
	unit := Package(Source{
		Fset: pass.Fset, Files: pass.Files, Pkg: pass.Pkg, Info: pass.TypesInfo, Module: pass.Module,
		IgnoredFiles: ignored, ReadFile: pass.ReadFile, Tests: Tests || result.Settings.Tests,
		GOOS: build.Default.GOOS, GOARCH: build.Default.GOARCH, Forks: result.Settings.Forks, Embedded: embeds.Load,
	}, extent, imports)
	result.Program = ir.Link(unit, imports)
	if code := result.Program.Export(); code != nil {
		pass.ExportPackageFact(&Fact{code})
	}
	return result, nil
}

// findSettings returns the settings for a source file. A hermetic build system such as Bazel names
// files from a sandbox, by relative paths, and then nothing is looked for on the disk.
func findSettings(file string) (*settings.Settings, error) {
	if SettingsText != "" || !filepath.IsAbs(file) {
		return settings.Parse(SettingsText)
	}
	return settings.Find(filepath.Dir(file))
}
