package lower

import (
	"fmt"
	"go/build"
	"path/filepath"
	"reflect"

	"golang.org/x/tools/go/analysis"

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

// Fact is a package's export.
type Fact struct{ Code *ir.Export }

// AFact implements analysis.Fact.
func (*Fact) AFact() {}

func (f *Fact) String() string { return fmt.Sprintf("%d declarations", len(f.Code.Decls)) }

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
	if len(files) == 0 || !Wanted(pass.Pkg.Path(), pass.Module, paths) {
		return result, nil
	}
	if !thirdParty(pass.Module) {
		dir := filepath.Dir(pass.Fset.Position(files[0].Package).Filename)
		if s, err := settings.Find(dir); err != nil {
			result.SettingsError = err
		} else {
			result.Settings = s
		}
	}
	unit := Package(Source{
		Fset: pass.Fset, Files: pass.Files, Pkg: pass.Pkg, Info: pass.TypesInfo, Module: pass.Module,
		IgnoredFiles: pass.IgnoredFiles, ReadFile: pass.ReadFile, Tests: Tests || result.Settings.Tests,
		GOOS: build.Default.GOOS, GOARCH: build.Default.GOARCH,
	}, imports)
	result.Program = ir.Link(unit, imports)
	if code := result.Program.Export(); code != nil {
		pass.ExportPackageFact(&Fact{code})
	}
	return result, nil
}
