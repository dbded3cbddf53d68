package lower

import (
	"go/token"
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
)

// markPrints sets ir.Prints on the functions that write to standard output whatever their settings are, and on the
// calls through which they do. The evaluator would not see those, since it skips the program's real work.
func (p *pkg) markPrints() {
	m := printMarker{pkg: p, own: map[string]*ir.Decl{}, done: map[*ir.Decl]bool{}}
	for _, d := range p.unit.Decls {
		m.own[d.Sym] = d
	}
	for _, d := range p.unit.Decls {
		m.prints(d.Sym)
		if d.Has(ir.Touches) {
			d.Code().Walk(func(n *ir.Node) {
				if n.Op == ir.Func && n != d.Code() && library.HandlesRequests(n.T) {
					m.mark(n)
				}
			})
		}
	}
}

type printMarker struct {
	*pkg
	own  map[string]*ir.Decl
	done map[*ir.Decl]bool
}

func (m printMarker) prints(sym string) bool {
	d := m.own[sym]
	if d == nil {
		d = m.scope.Decl(sym)
	} else if d.Kind == ir.FuncDecl && !m.done[d] {
		m.done[d] = true
		m.mark(d.Code())
		d.Flags |= d.Code().Flags & ir.Prints
	}
	return d != nil && d.Has(ir.Prints)
}

// mark marks the calls in fn that no setting guards.
func (m printMarker) mark(fn *ir.Node) {
	isHandler := library.HandlesRequests(fn.T)
	var visit func(n *ir.Node) (goesOn bool)
	visit = func(n *ir.Node) bool {
		switch {
		case n == nil || n.Op == ir.Func:
			return true
		case n.Op == ir.If && !testsError(n.Kids[0]):
			return visit(n.Kids[0]) && (isHandler || !mayEndQuietly(n))
		case n.Op == ir.Call && n.Kids[0].Op == ir.FuncRef && (writesOut(n) || m.prints(n.Kids[0].S)):
			n.Flags, fn.Flags = n.Flags|ir.Prints, fn.Flags|ir.Prints
		case n.Op == ir.Binary && (token.Token(n.N) == token.LAND || token.Token(n.N) == token.LOR):
			return visit(n.Kids[0])
		}
		return !slices.ContainsFunc(n.Kids, func(kid *ir.Node) bool { return !visit(kid) })
	}
	visit(fn.Body())
}

func testsError(cond *ir.Node) bool { return cond.Op == ir.Binary && cond.Has(ir.OfError) }

// mayEndQuietly reports whether a branch may skip the code after it, other than by giving up with an error.
func mayEndQuietly(branch *ir.Node) (ends bool) {
	branch.Walk(func(n *ir.Node) {
		ends = ends || n.Op == ir.Jump || n.Op == ir.Return && (len(n.Kids) == 0 || !makesError(n.Kids[len(n.Kids)-1]))
	})
	return ends
}

func makesError(n *ir.Node) bool {
	return n.Op == ir.Call && (n.Kids[0].S == "fmt.Errorf" || n.Kids[0].S == "errors.New")
}

// writesOut reports whether a call of a declared function is one of the standard library's ways to write to standard output.
func writesOut(call *ir.Node) bool {
	writer, ok := library.Writer(ir.SplitSymbol(call.Kids[0].S))
	if !ok || writer < 0 {
		return ok
	}
	arg := slices.Concat(call.Kids[0].Kids, call.Kids[1:])[writer]
	if arg.Op == ir.Box {
		arg = arg.Kids[0]
	}
	return arg.Op == ir.Global && arg.S == library.Stdout
}
