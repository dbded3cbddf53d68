package ir

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// Declarations form a graph, through their Refs. An Export is a part of it, and holds no copy: a
// package that hands on thousands of its imports' declarations needs only a bit for each.

// A vertex is a declaration in the graph.
type vertex struct {
	decl  *Decl
	table *table
	index int // within the table
	needs []*vertex
}

// A table holds those declarations of one unit, or of one decoded export, whose symbols have one import path.
type table struct {
	path     string
	vertices []*vertex
	bySym    map[string]*vertex
}

// tablesOf returns the vertices of decls, which need nothing yet, and their tables by path.
func tablesOf(decls []*Decl) ([]vertex, map[string]*table) {
	vertices, tables := make([]vertex, len(decls)), map[string]*table{}
	for i, d := range decls {
		path := pathOf(d.Sym)
		t := tables[path]
		if t == nil {
			t = &table{path: path, bySym: map[string]*vertex{}}
			tables[path] = t
		}
		vertices[i] = vertex{decl: d, table: t, index: len(t.vertices)}
		t.vertices, t.bySym[d.Sym] = append(t.vertices, &vertices[i]), &vertices[i]
	}
	return vertices, tables
}

// pathOf returns the import path in the symbol of a declaration of any kind.
func pathOf(sym string) string {
	path, _ := SplitSymbol(sym[strings.IndexByte(sym, ' ')+1:])
	return path
}

// connect sets what each of the vertices needs.
func connect(vertices []vertex, find func(sym string) *vertex) {
	refs := 0
	for i := range vertices {
		refs += len(vertices[i].decl.Refs)
	}
	all := make([]*vertex, 0, refs)
	for i := range vertices {
		v, from := &vertices[i], len(all)
		for _, sym := range v.decl.Refs {
			if needed := find(sym); needed != nil {
				all = append(all, needed)
			}
		}
		v.needs = slices.Clip(all[from:])
	}
}

// A part is some of the vertices of a table.
type part struct {
	*table
	bits []uint64
}

func (p part) has(v *vertex) bool { return v != nil && p.bits[v.index/64]&(1<<(v.index%64)) != 0 }

func (p part) add(v *vertex) { p.bits[v.index/64] |= 1 << (v.index % 64) }

// union returns the vertices that are in either of two parts of one table.
func (p part) union(q part) part {
	bits := slices.Clone(p.bits)
	for i, word := range q.bits {
		bits[i] |= word
	}
	return part{p.table, bits}
}

// A subgraph is a set of vertices.
type subgraph []part

func (g subgraph) all() iter.Seq[*vertex] {
	return func(yield func(*vertex) bool) {
		for _, p := range g {
			for _, v := range p.vertices {
				if p.has(v) && !yield(v) {
					return
				}
			}
		}
	}
}

// reach returns the roots with all that they need. In place of a declaration without a file, it takes the one that find gives.
func reach(roots []*vertex, find func(sym string) *vertex) (g subgraph) {
	parts := map[*table]part{}
	var last part
	var visit func(v *vertex)
	visit = func(v *vertex) {
		if v.decl.Kind == ShapeDecl && v.decl.File == "" {
			v = cmp.Or(find(v.decl.Sym), v)
		}
		if v.table != last.table {
			if last = parts[v.table]; last.table == nil {
				last = part{v.table, make([]uint64, len(v.table.vertices)/64+1)}
				parts[v.table], g = last, append(g, last)
			}
		}
		if !last.has(v) {
			last.add(v)
			for _, needed := range v.needs {
				visit(needed)
			}
		}
	}
	for _, v := range roots {
		visit(v)
	}
	return g
}

// wholeGraph returns the graph of declarations that need no others.
func wholeGraph(decls []*Decl) subgraph {
	vertices, tables := tablesOf(decls)
	find := (&Scope{own: tables}).find
	connect(vertices, find)
	roots := make([]*vertex, len(vertices))
	for i := range vertices {
		roots[i] = &vertices[i]
	}
	return reach(roots, find)
}
