package driver

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/analyzers"
)

// orphans returns the exported commands and tools that no package refers to, unless they may be there
// for other modules. elsewhere reports whether the rest of the workspace may refer to a declaration.
//
// No other module can import an internal package. Any other package is taken to be private only if it
// belongs to an application: a module whose own programs get commands, or tools, from such packages.
// A module's root package is never private, as it is what a library offers, whatever programs come with it.
func (r *run) orphans(analysed []*node, elsewhere func(path, name string) bool) []analyzers.Candidate {
	uses, hidden := map[string]bool{}, map[string]bool{}
	for _, n := range analysed {
		for _, sym := range r.packages[n.index].Uses {
			uses[sym] = true
		}
		for _, name := range r.packages[n.index].Hidden {
			hidden[name] = true
		}
	}
	used := func(c analyzers.Candidate) bool {
		return slices.ContainsFunc(c.Holders, func(sym string) bool {
			dot := strings.LastIndexByte(sym, '.')
			return uses[sym] || hidden[sym[dot+1:]] || elsewhere(sym[:max(dot, 0)], sym[dot+1:])
		})
	}
	isRoot := func(n *node) bool { return n.Path() == n.Module.Path }

	type kind struct{ module, code string } // the rule's code tells commands from tools
	application := map[kind]bool{}
	inProgram := r.importedByPrograms()
	for _, n := range analysed {
		if !inProgram[n.index] || isRoot(n) {
			continue
		}
		result := r.packages[n.index].Result
		for code := range result.Mounted {
			application[kind{n.Module.Path, code}] = true
		}
		for _, c := range result.Candidates {
			if used(c) {
				application[kind{n.Module.Path, c.Code}] = true
			}
		}
	}
	var found []analyzers.Candidate
	for _, n := range analysed {
		internal := strings.Contains(n.Path()+"/", "/internal/")
		for _, c := range r.packages[n.index].Result.Candidates {
			if (internal || !isRoot(n) && application[kind{n.Module.Path, c.Code}]) && !used(c) {
				found = append(found, c)
			}
		}
	}
	return found
}

// importedByPrograms marks, by index, the packages that a main package imports directly or not.
func (r *run) importedByPrograms() []bool {
	imported := make([]bool, len(r.nodes))
	for _, n := range slices.Backward(r.nodes) {
		if imported[n.index] || n.Name == "main" && n.Requested {
			for _, imp := range n.imports {
				imported[imp.index] = true
			}
		}
	}
	return imported
}
