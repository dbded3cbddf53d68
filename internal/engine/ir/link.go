package ir

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Unit is one lowered package.
type Unit struct {
	Pkg     *Package
	Main    bool
	Version string // of a library that opvet models; such a unit has no declarations
	Decls   []*Decl
	Imports []Import
	// Clause is the package clause of the first file.
	Clause Loc
	// Uses lists the symbols of other packages that the package refers to and that touch a library.
	Uses []string
	// Hidden lists the identifiers of files that build constraints left out.
	Hidden     []string
	Directives []Directive
	// Assumes is all that lowering learnt from the imports' exports.
	Assumes []Answer
	Files   []File
	Signs   []Sign // its own
	Prose   *Prose // nil in a dependency
}

// A Sign shows that a package has a command line, or serves tools, without a library that opvet models.
type Sign struct {
	Kind SignKind
	Path string // of the package
	At   Loc    // in a Program, that of another package's sign is the import that brings it in
}

// SignKind says what a Sign is one of.
type SignKind uint8

// The kinds of sign.
const (
	ParsesArguments SignKind = iota
	ServesTools
)

// File is one of a package's Go files, or without a name the platform that it was loaded for.
type File struct {
	Name       string
	Constraint string // the expression of its //go:build line
	Loaded     bool   // clear when build constraints left it out
	Line       int32  // of its package clause
}

// Import is the first place where a package imports another.
type Import struct {
	Path string
	At   Loc
}

// Directive is a comment that starts with "//opvet:".
type Directive struct {
	Text   string
	At     Loc
	Target int32 // the line that it applies to
}

// Export is what a package hands to its importers: its exported declarations and initialisers,
// with all that they reach in any package. Hosts disagree about the facts of indirect imports,
// so an Export needs no other.
type Export struct {
	Path     string
	Decls    []*Decl           // sorted by symbol
	Inits    []string          // the InitDecls of the package and all that it imports, in order
	Versions map[string]string // of the libraries that it imports, directly or not
	// Foreign is set when third-party code that touches a library is linked in, carried or not.
	Foreign bool
	// Signs has the first sign of each kind in the package or its imports, without its place.
	Signs []Sign

	shared *Export // what it is a copy of, which it keeps alive; see UnmarshalBinary
}

// Scope finds declarations in the exports of a package's direct imports.
type Scope struct {
	exports []*Export
	found   map[string]found
	asked   []Asked // not nil while recording
	index   index
}

type found struct {
	decl     *Decl
	recorded bool
}

// NewScope returns the scope of exports. It is not safe for concurrent use.
func NewScope(exports []*Export) *Scope {
	exports = slices.SortedFunc(slices.Values(exports), func(a, b *Export) int { return strings.Compare(a.Path, b.Path) })
	return &Scope{exports: exports, found: map[string]found{}}
}

// Decl returns the declaration of sym, or nil.
func (x *Scope) Decl(sym string) *Decl {
	f, ok := x.found[sym]
	if ok && (f.recorded || x.asked == nil) {
		return f.decl
	}
	if !ok {
		f.decl = x.search(sym)
	}
	if f.recorded = x.asked != nil; f.recorded {
		x.asked = append(x.asked, Asked{sym, f.decl})
	}
	x.found[sym] = f
	return f.decl
}

func (x *Scope) search(sym string) (d *Decl) {
	for _, export := range x.index.candidates(x.exports, sym) {
		i, ok := slices.BinarySearchFunc(export.Decls, sym, func(d *Decl, sym string) int { return strings.Compare(d.Sym, sym) })
		if ok {
			// A shape from the type's own package has positions, and is worth looking further for.
			if d = export.Decls[i]; d.File != "" {
				break
			}
		}
	}
	return d
}

// Init is one step of initialisation, with the import that brings it in.
type Init struct {
	Decl *Decl
	Via  Loc
}

// Program is a unit together with all that it can reach.
type Program struct {
	*Unit
	*Scope
	Inits    []Init
	Versions map[string]string
	Foreign  bool
	Signs    []Sign // the first of each kind, the unit's own before those of its imports
}

// Link joins a unit with the exports of its direct imports.
func Link(unit *Unit, imports []*Export) *Program {
	p := &Program{Unit: unit, Scope: NewScope(imports), Versions: map[string]string{}, Signs: slices.Clip(unit.Signs)}
	if unit.Version != "" {
		p.Versions[unit.Pkg.Path] = unit.Version
	}
	for _, d := range unit.Decls {
		p.found[d.Sym] = found{decl: d}
	}
	via := make(map[string]Loc, len(unit.Imports))
	for _, imp := range unit.Imports {
		via[imp.Path] = imp.At
	}
	seen := map[string]bool{}
	for _, export := range p.exports {
		maps.Copy(p.Versions, export.Versions)
		p.Foreign = p.Foreign || export.Foreign
		for _, sign := range export.Signs {
			if !slices.ContainsFunc(p.Signs, func(s Sign) bool { return s.Kind == sign.Kind }) {
				p.Signs = append(p.Signs, Sign{sign.Kind, sign.Path, via[export.Path]})
			}
		}
		own := Scope{exports: []*Export{export}, found: p.found}
		for _, sym := range export.Inits {
			if !seen[sym] {
				seen[sym] = true
				p.Inits = append(p.Inits, Init{own.Decl(sym), via[export.Path]})
			}
		}
	}
	for _, d := range unit.Decls {
		if d.Kind == InitDecl {
			p.Inits = append(p.Inits, Init{Decl: d})
		}
		p.Foreign = p.Foreign || unit.Pkg.ThirdParty && d.Has(Touches)
	}
	return p
}

// Reach returns the declarations that roots need, roots included, sorted by symbol.
func (p *Program) Reach(roots []*Decl) []*Decl {
	var all []*Decl
	seen := map[string]bool{}
	add := func(d *Decl) {
		if d != nil && !seen[d.Sym] {
			seen[d.Sym] = true
			all = append(all, d)
		}
	}
	for _, d := range roots {
		add(d)
	}
	for i := 0; i < len(all); i++ {
		for _, sym := range all[i].Refs {
			add(p.Decl(sym))
		}
	}
	slices.SortFunc(all, func(a, b *Decl) int { return strings.Compare(a.Sym, b.Sym) })
	return all
}

// Export returns what importers need of the program, or nil when that is nothing.
func (p *Program) Export() *Export {
	if p.Main {
		return nil
	}
	export := &Export{Path: p.Pkg.Path, Versions: p.Versions, Foreign: p.Foreign}
	for _, sign := range p.Signs {
		export.Signs = append(export.Signs, Sign{Kind: sign.Kind, Path: sign.Path})
	}
	var roots []*Decl
	for _, step := range p.Inits {
		export.Inits = append(export.Inits, step.Decl.Sym)
		roots = append(roots, step.Decl)
	}
	for _, d := range p.Decls {
		if d.Has(Exported) {
			roots = append(roots, d)
		}
	}
	export.Decls = p.Reach(roots)
	if len(export.Decls)+len(export.Versions)+len(export.Signs) == 0 && !export.Foreign {
		return nil
	}
	return export
}

func itoa(n int32) string { return strconv.Itoa(int(n)) }
