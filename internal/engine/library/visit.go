package library

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
)

// VisitsBlindly reports whether code, which may be nil, is a function for a flag set's Visit that
// learns no more of a flag than its type and its annotations, and calls nothing that might.
func VisitsBlindly(program *ir.Program, code *ir.Node) bool {
	if code == nil || code.Op != ir.Func || len(code.Params()) != 1 {
		return false
	}
	isFlag := func(n *ir.Node) bool { return n.Op == ir.Local && n.N == code.Params()[0].N }
	isField := func(n *ir.Node, name string) bool {
		return n.Op == ir.Field && n.S == name && n.Kids[0].Op == ir.Deref && isFlag(n.Kids[0].Kids[0])
	}
	sorts := false // one that does not even ask for those counts the flags
	var sees func(n *ir.Node) bool
	sees = func(n *ir.Node) bool {
		switch {
		case n == nil:
			return false
		case isField(n, "Annotations"), n.Op == ir.Call && n.Kids[0].Op == ir.Invoke && n.Kids[0].S == "Type" && isField(n.Kids[0].Kids[0], "Value"):
			sorts = true
			return false
		case n.Op == ir.Call:
			if path, _ := ir.SplitSymbol(n.Kids[0].S); n.Kids[0].Op != ir.FuncRef || Modelled(path) || !Standard(path) || program.Decl(n.Kids[0].S) != nil {
				return true
			}
		}
		return isFlag(n) || n.Op == ir.Field || n.Op == ir.Func || slices.ContainsFunc(n.Kids, sees)
	}
	return !sees(code.Body()) && sorts
}
