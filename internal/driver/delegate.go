package driver

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/passes/surface"
)

// findPrograms waits for the requested main packages to be linked, and returns the test of whether one of them leads to a declaration.
func (r *run) findPrograms() func(*ir.Decl) bool {
	var programs []*ir.Program
	for _, n := range r.nodes {
		if n.Requested && n.Name == "main" {
			if <-n.linked; n.sound && n.wanted() {
				programs = append(programs, r.packages[n.index].program)
			}
		}
	}
	return ir.ReachedFrom(programs)
}

// delegates reports whether the run's programs lead to all the roots of a package. See ir.Program.Delegates.
func (r *run) delegates(unit *ir.Unit) bool {
	if unit.Main || !slices.ContainsFunc(unit.Decls, surface.IsRoot) {
		return false
	}
	inProgram := r.inProgram()
	return !slices.ContainsFunc(unit.Decls, func(d *ir.Decl) bool { return surface.IsRoot(d) && !inProgram(d) })
}
