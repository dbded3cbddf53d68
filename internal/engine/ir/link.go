package ir

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Export is what a package hands to its importers: its exported declarations and initialisers,
// with all that they reach in any package. Hosts disagree about the facts of indirect imports,
// so an Export needs no other.
type Export struct {
	Path     string
	Inits    []string          // the InitDecls of the package and all that it imports, in order
	Versions map[string]string // of the libraries that it imports, directly or not
	// Foreign is set when third-party code that touches a library is linked in, carried or not.
	Foreign bool
	// Signs has the first sign of each kind in the package or its imports, without its place.
	Signs []Sign

	graph  subgraph
	shared *Export // what it is a copy of, which it keeps alive; see UnmarshalBinary
}

// Decls returns the declarations, sorted by symbol.
func (e *Export) Decls() []*Decl { return e.graph.decls() }

// decls returns the declarations, sorted by symbol. Of those that share one, it prefers one with a file.
func (g subgraph) decls() (all []*Decl) {
	for v := range g.all() {
		all = append(all, v.decl)
	}
	slices.SortStableFunc(all, func(a, b *Decl) int { return cmp.Or(strings.Compare(a.Sym, b.Sym), strings.Compare(b.File, a.File)) })
	return slices.CompactFunc(all, func(a, b *Decl) bool { return a.Sym == b.Sym })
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
	// Delegates is set on a package other than main if the same run evaluates a program that leads to all of its roots.
	// What the package only passes on from its imports can then be left to that program, which knows more.
	Delegates bool

	vertices []vertex  // of the unit
	starts   []*vertex // its steps of initialisation, and main
}

// Link joins a unit with the exports of its direct imports.
func Link(unit *Unit, imports []*Export) *Program { return NewScope(imports).Link(unit) }

// Link joins a unit with the scope of its imports, which then holds the unit's declarations too.
func (x *Scope) Link(unit *Unit) *Program {
	p := &Program{Unit: unit, Scope: x, Versions: map[string]string{}, Signs: slices.Clip(unit.Signs)}
	if unit.Version != "" {
		p.Versions[unit.Pkg.Path] = unit.Version
	}
	p.vertices, p.own = tablesOf(unit.Decls)
	connect(p.vertices, p.find)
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
		for _, sym := range export.Inits {
			if !seen[sym] {
				seen[sym] = true
				p.initialise(p.find(sym), via[export.Path])
			}
		}
	}
	for i, d := range unit.Decls {
		if d.Kind == InitDecl {
			p.initialise(&p.vertices[i], Loc{})
		}
		p.Foreign = p.Foreign || unit.Pkg.ThirdParty && d.Has(Touches)
	}
	if main := p.find(unit.Pkg.Path + ".main"); unit.Main && main != nil {
		p.starts = append(p.starts, main)
	}
	return p
}

func (p *Program) initialise(step *vertex, via Loc) {
	p.Inits, p.starts = append(p.Inits, Init{step.decl, via}), append(p.starts, step)
}

// Reach returns the declarations that d needs, and d, sorted by symbol.
func (p *Program) Reach(d *Decl) []*Decl {
	all, seen := []*Decl{d}, map[*Decl]bool{d: true, nil: true}
	for i := 0; i < len(all); i++ {
		for _, sym := range all[i].Refs {
			if needed := p.Decl(sym); !seen[needed] {
				seen[needed], all = true, append(all, needed)
			}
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
	for _, step := range p.Inits {
		export.Inits = append(export.Inits, step.Decl.Sym)
	}
	roots := slices.Clone(p.starts)
	for i := range p.vertices {
		if v := &p.vertices[i]; v.decl.Has(Exported) {
			roots = append(roots, v)
		}
	}
	export.graph = reach(roots, p.find)
	if len(export.graph)+len(export.Versions)+len(export.Signs) == 0 && !export.Foreign {
		return nil
	}
	return export
}

// ReachedFrom returns the test of whether the main function or the initialisation of one of some programs may lead to a declaration.
func ReachedFrom(programs []*Program) func(*Decl) bool {
	reached := map[*Decl]bool{}
	var visit func(v *vertex)
	visit = func(v *vertex) {
		if v.decl.Has(Touches) && !reached[v.decl] {
			reached[v.decl] = true
			for _, needed := range v.needs {
				visit(needed)
			}
		}
	}
	for _, p := range programs {
		for _, start := range p.starts {
			visit(start)
		}
	}
	return func(d *Decl) bool { return reached[d] }
}

func itoa(n int32) string { return strconv.Itoa(int(n)) }
