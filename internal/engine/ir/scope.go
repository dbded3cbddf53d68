package ir

import (
	"slices"
	"strings"
)

// Scope finds declarations in the exports of a package's direct imports.
type Scope struct {
	exports []*Export
	own     map[string]*table // in a Program, those of the unit
	byPath  map[string][]part // the union of the exports, once it is needed
	asked   []Asked           // not nil while recording
	answers map[string]*Decl  // the same, by symbol
}

// NewScope returns the scope of exports. It is not safe for concurrent use.
func NewScope(exports []*Export) *Scope {
	return &Scope{exports: slices.SortedFunc(slices.Values(exports), func(a, b *Export) int { return strings.Compare(a.Path, b.Path) })}
}

// Decl returns the declaration of sym, or nil.
func (x *Scope) Decl(sym string) *Decl {
	d, known := x.answers[sym]
	if known {
		return d
	}
	if v := x.find(sym); v != nil {
		d = v.decl
	}
	if x.asked != nil {
		x.asked, x.answers[sym] = append(x.asked, Asked{sym, d}), d
	}
	return d
}

func (x *Scope) find(sym string) (found *vertex) {
	path := pathOf(sym)
	if own := x.own[path]; own != nil && own.bySym[sym] != nil {
		return own.bySym[sym]
	}
	if x.byPath == nil {
		x.unite()
	}
	for _, p := range x.byPath[path] {
		if v := p.bySym[sym]; p.has(v) {
			// A shape from the type's own package has positions, and is worth looking further for.
			if found = v; v.decl.File != "" {
				break
			}
		}
	}
	return found
}

func (x *Scope) unite() {
	x.byPath = make(map[string][]part, len(x.exports))
	for _, export := range x.exports {
		for _, p := range export.graph {
			parts := x.byPath[p.path]
			if i := slices.IndexFunc(parts, func(q part) bool { return q.table == p.table }); i >= 0 {
				parts[i] = parts[i].union(p)
			} else {
				x.byPath[p.path] = append(parts, p)
			}
		}
	}
}
