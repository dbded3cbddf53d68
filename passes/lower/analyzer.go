package lower

import (
	"fmt"
	"go/build"
	"path/filepath"
	"reflect"
	"strings"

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
	if len(files) == 0 {
		return result, nil
	}
	file, module, embedded := pass.Fset.Position(files[0].Package).Filename, pass.Module, embeds.Load
	if !filepath.IsAbs(file) && (module == nil || module.Path == "") {
		module, embedded = sandboxModule(pass.Pkg.Path(), file), nil
	}
	if standard(pass.Pkg.Path(), module) {
		return result, nil
	}
	if !thirdParty(module) {
		if s, err := findSettings(file); err != nil {
			result.SettingsError = err
		} else {
			result.Settings = s
		}
	}
	extent := ExtentOf(pass.Pkg.Path(), module, paths, result.Settings.Forks)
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
		Fset: pass.Fset, Files: pass.Files, Pkg: pass.Pkg, Info: pass.TypesInfo, Module: module,
		IgnoredFiles: ignored, ReadFile: pass.ReadFile, Tests: Tests || result.Settings.Tests,
		GOOS: build.Default.GOOS, GOARCH: build.Default.GOARCH, Forks: result.Settings.Forks, Embedded: embedded,
	}, extent, imports)
	result.Program = ir.Link(unit, imports)
	if code := result.Program.Export(); code != nil {
		pass.ExportPackageFact(&Fact{code})
	}
	return result, nil
}

// sandboxModule stands in for the module of a package that Bazel compiles. Its path need not have a dot, and is
// "main" for a binary, yet it is never the standard library's. Other repositories' files lie in folders of their own.
func sandboxModule(path, file string) *analysis.Module {
	module, folders := &analysis.Module{Path: path}, strings.Split(filepath.ToSlash(file), "/")
	if folders[0] == "bazel-out" && len(folders) > 3 { // a generated file, in bazel-out/CONFIGURATION/bin
		folders = folders[3:]
	}
	if folders[0] == "external" || folders[0] == ".." {
		module.Version = "(devel)" // Bazel does not tell it
	}
	return module
}

// findSettings returns the settings for a source file. A hermetic build system such as Bazel names
// files from a sandbox, by relative paths, and then nothing is looked for on the disk.
func findSettings(file string) (*settings.Settings, error) {
	if SettingsText != "" || !filepath.IsAbs(file) {
		return settings.Parse(SettingsText)
	}
	return settings.Find(filepath.Dir(file))
}
