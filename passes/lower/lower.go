// Package lower turns a type-checked package into the declarations that the evaluator runs.
//
// It lowers all that the package's exported declarations, its initialisation and its uses of a library
// can reach, and marks what each function may do with a library. The evaluator decides what to follow.
package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/opvet/opvet/internal/engine/embeds"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
)

// Source is a type-checked package.
type Source struct {
	Fset         *token.FileSet
	Files        []*ast.File
	Pkg          *types.Package
	Info         *types.Info
	Module       *analysis.Module
	IgnoredFiles []string
	ReadFile     func(string) ([]byte, error)
	Tests        bool // whether _test.go files count
	GOOS, GOARCH string
	Forks        library.Forks
	// Embedded, if set, loads the files of a go:embed pattern.
	Embedded func(dir, pattern string) []embeds.File
	// Signs are those of code that the driver has dropped from Files.
	Signs []ir.SignKind
}

// Extent is how much of a package is lowered.
type Extent uint8

// The extents.
const (
	// Nothing is that of the standard library, and of the packages beside a modelled library.
	Nothing Extent = iota
	// Version is that of a modelled library.
	Version
	// Helpers is that of a dependency that imports no modelled library. It needs no facts of its imports.
	Helpers
	// Whole is that of the user's packages, and of dependencies that import a modelled library.
	Whole
)

// ExtentOf returns the extent of a package that has the given imports.
func ExtentOf(path string, module *analysis.Module, imports []string, forks library.Forks) Extent {
	switch {
	case standard(path, module):
		return Nothing
	case library.Modelled(forks.Origin(path)):
		return Version
	case !thirdParty(module):
		return Whole
	case library.Beside(forks.Origin(path)):
		return Nothing
	case slices.ContainsFunc(imports, func(imported string) bool { return library.Declares(forks.Origin(imported)) }):
		return Whole
	}
	return Helpers
}

func standard(path string, module *analysis.Module) bool {
	inModule := module != nil && module.Path != "" && module.Path != "std" && module.Path != "cmd"
	return !inModule && library.Standard(path) && path != "command-line-arguments"
}

func thirdParty(module *analysis.Module) bool { return module != nil && module.Version != "" }

// builtVersion returns the version of a module that the go command builds, which is that of its
// replacement if it has one. A module in a folder has none.
func builtVersion(module *analysis.Module) string {
	if module != nil && module.Replace != nil {
		module = module.Replace
	}
	if !thirdParty(module) {
		return "(devel)"
	}
	return module.Version
}

// Package lowers a package to an extent other than Nothing, given the exports of its direct imports.
func Package(src Source, extent Extent, imports []*ir.Export) *ir.Unit {
	unit := &ir.Unit{
		Pkg:  &ir.Package{Path: src.Pkg.Path(), ThirdParty: thirdParty(src.Module)},
		Main: src.Pkg.Name() == "main",
	}
	if extent == Version {
		unit.Version = builtVersion(src.Module)
		return unit
	}
	p := &pkg{
		Source: src, unit: unit, scope: ir.NewScope(imports),
		items: map[types.Object]*item{}, bySym: map[string]*item{}, symbols: map[types.Object]string{},
		types: map[types.Type]*ir.Type{}, libraryTypes: map[types.Type]bool{}, declarationTypes: map[types.Type]bool{}, typeParams: map[*types.TypeParam]int32{},
		carriers: map[*types.Named]bool{}, inertTypes: map[types.Type]bool{}, reassigned: map[*types.Var]bool{}, loans: map[loan]bool{}, invoked: map[string]bool{}, shapes: map[string]*ir.Decl{},
	}
	p.direct = p.directUsage()
	p.Files = sourceFiles(p.Fset, p.Files, p.Tests)
	if p.findSigns(extent); len(p.Files) == 0 {
		return unit
	}
	unit.Pkg.Dir = filepath.Dir(p.Fset.Position(p.Files[0].Package).Filename)
	p.scope.Record()
	if extent == Helpers {
		p.collectHelpers()
	} else {
		p.collect()
	}
	p.survey()
	p.emit()
	if extent == Whole {
		p.describeFiles()
		p.listFiles()
	}
	for _, d := range unit.Decls {
		d.Seal()
	}
	unit.Assumes = p.scope.Answers()
	return unit
}

// pkg is the state of lowering one package.
type pkg struct {
	Source
	unit  *ir.Unit
	scope *ir.Scope
	// direct is the usage of the code in it that mentions a library.
	direct ir.Flags

	embeds bool // go:embed fills one of its variables

	order []*item // in source order
	items map[types.Object]*item
	bySym map[string]*item

	symbols          map[types.Object]string
	types            map[types.Type]*ir.Type
	libraryTypes     map[types.Type]bool
	carriers         map[*types.Named]bool
	inertTypes       map[types.Type]bool
	declarationTypes map[types.Type]bool
	invoked          map[string]bool // the names of the methods that are used through an interface
	typeParams       map[*types.TypeParam]int32
	shapes           map[string]*ir.Decl

	loans       map[loan]bool       // see onlyReadsLoan
	reassigned  map[*types.Var]bool // see ir.Reassigned
	declaring   []token.Pos         // of the code that declares by itself, sorted
	dispatching []token.Pos         // of the uses of os.Args, sorted
}

// sourceFiles leaves out tests, unless they are asked for, and the files that cgo and
// "go test" make up, which some hosts pass and others do not.
func sourceFiles(fset *token.FileSet, all []*ast.File, tests bool) []*ast.File {
	name := func(f *ast.File) string { return fset.Position(f.Package).Filename }
	files := slices.DeleteFunc(slices.Clone(all), func(f *ast.File) bool {
		name := name(f)
		return !strings.HasSuffix(name, ".go") || strings.HasPrefix(filepath.Base(name), "_") ||
			!tests && strings.HasSuffix(name, "_test.go")
	})
	slices.SortStableFunc(files, func(a, b *ast.File) int { return strings.Compare(name(a), name(b)) })
	return files
}

func (p *pkg) pos(at token.Pos) ir.Pos {
	position := p.Fset.Position(at)
	return ir.Pos{Line: int32(position.Line), Col: int32(max(position.Column, 1))}
}

func (p *pkg) newDecl(sym string, kind ir.DeclKind, at token.Pos) *ir.Decl {
	d := &ir.Decl{Sym: sym, Kind: kind, Pkg: p.unit.Pkg}
	if at.IsValid() {
		name := p.Fset.Position(at).Filename
		if d.File = filepath.Base(name); filepath.Dir(name) != p.unit.Pkg.Dir {
			d.File, _ = filepath.Rel(p.unit.Pkg.Dir, name) // a //line directive; nowhere if it fails
		}
		d.Pos = p.pos(at)
	}
	return d
}

// symbol names a package-level object or a method.
func (p *pkg) symbol(obj types.Object) string {
	sym, ok := p.symbols[obj]
	if ok {
		return sym
	}
	sym = obj.Name()
	if named := receiver(obj); named != nil {
		sym = p.symbol(named.Obj()) + "." + sym
	} else if obj.Pkg() != nil {
		sym = p.qualifiedName(obj)
		if _, isType := obj.(*types.TypeName); isType && obj.Pkg() == p.Pkg && !topLevel(obj) {
			at := p.Fset.Position(obj.Pos())
			sym += ir.LocalMark + strings.ReplaceAll(filepath.Base(at.String()), ".", "_")
		}
	}
	p.symbols[obj] = sym
	return sym
}

func topLevel(obj types.Object) bool { return obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope() }

// receiver returns the named type that obj is a method of, or nil.
func receiver(obj types.Object) *types.Named {
	fn, ok := obj.(*types.Func)
	if !ok || fn.Signature().Recv() == nil {
		return nil
	}
	return namedBase(fn.Signature().Recv().Type())
}

// namedBase returns the named type that t is or points to, or nil.
func namedBase(t types.Type) *types.Named {
	if ptr, ok := types.Unalias(t).(*types.Pointer); ok {
		t = ptr.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

func origin(obj types.Object) types.Object {
	if fn, ok := obj.(*types.Func); ok {
		return fn.Origin()
	}
	return obj
}
