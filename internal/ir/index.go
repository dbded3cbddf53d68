package ir

import "slices"

// An index spares a Scope of many exports from searching them all for every symbol.
// It is built once the searches have cost about as much as building it will.
type index struct {
	searches, decls int
	// best holds, for each symbol, the first export whose declaration has a file, or else the last that has any.
	best map[string]int
}

// candidates returns those of the exports that a search for sym has to look at.
func (x *index) candidates(exports []*Export, sym string) []*Export {
	if x.best == nil {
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
	if i, ok := x.best[sym]; ok {
		return exports[i : i+1]
	}
	return nil
}

func (x *index) build(exports []*Export) {
	x.best = make(map[string]int, x.decls/2)
	for i, export := range exports {
		for _, d := range export.Decls {
			if d.File == "" {
				x.best[d.Sym] = i
			}
		}
	}
	for i, export := range slices.Backward(exports) {
		for _, d := range export.Decls {
			if d.File != "" {
				x.best[d.Sym] = i
			}
		}
	}
}
