package ir

import "strings"

// An index spares a Scope of many exports from searching them all for every symbol.
// It is built once the searches have cost about as much as building it will.
type index struct {
	searches, decls int
	// byPath holds the first export of each path.
	byPath map[string]int
	// carried holds, for each symbol that another export has too, the first of those whose
	// declaration has a file, or else the last.
	carried map[string]int
}

// candidates returns, in order, those of the exports that a search for sym has to look at.
func (x *index) candidates(exports []*Export, sym string) []*Export {
	if x.carried == nil {
		if x.searches == 0 {
			for _, export := range exports {
				x.decls += len(export.Decls)
			}
		}
		if x.searches += len(exports); len(exports) <= 2 || x.searches <= x.decls {
			return exports
		}
		x.build(exports)
	}
	own, hasOwn := x.byPath[pathOf(sym)]
	other, hasOther := x.carried[sym]
	switch {
	case hasOwn && hasOther:
		return []*Export{exports[min(own, other)], exports[max(own, other)]}
	case hasOwn:
		return exports[own : own+1]
	case hasOther:
		return exports[other : other+1]
	}
	return nil
}

func (x *index) build(exports []*Export) {
	x.byPath, x.carried = make(map[string]int, len(exports)), map[string]int{}
	located := map[string]bool{}
	for i, export := range exports {
		_, again := x.byPath[export.Path]
		if !again {
			x.byPath[export.Path] = i
		}
		for _, d := range export.Decls {
			if (again || pathOf(d.Sym) != export.Path) && !located[d.Sym] {
				x.carried[d.Sym], located[d.Sym] = i, d.File != ""
			}
		}
	}
}

// pathOf returns the import path in the symbol of a declaration of any kind.
func pathOf(sym string) string {
	path, _ := SplitSymbol(sym[strings.IndexByte(sym, ' ')+1:])
	return path
}
