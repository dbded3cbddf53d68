package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/opvet/opvet/internal/engine/ir"
)

// declaration is what a function shares with the closures inside it.
type declaration struct {
	item  *item
	refs  []string
	seen  map[types.Type]bool
	noted ir.Flags // the usage of the code lowered since noting began
}

// function is the state of lowering one function or closure.
type function struct {
	*pkg
	*declaration
	outer    *function
	sig      *types.Signature
	slots    map[*types.Var]int32
	size     int32
	captures []*ir.Node
	assigned []int32 // the slots assigned so far, in order

	labels  map[string]int32
	jumps   int32
	targets []target
}

func (p *pkg) newFunction(it *item) *function {
	return &function{pkg: p, declaration: &declaration{item: it, seen: map[types.Type]bool{}}, slots: map[*types.Var]int32{}}
}

// refer records that the code needs sym, if anything declares it.
func (f *function) refer(sym string) {
	if it := f.bySym[sym]; it != nil && f.followed(it) || it == nil && (f.shapes[sym] != nil || f.scope.Decl(sym) != nil) {
		f.refs = append(f.refs, sym)
	}
}

func (f *function) note(usage ir.Flags) { f.noted |= usage }

// noting returns the usage of the code that lower lowers.
func (f *function) noting(lower func()) ir.Flags {
	outer := f.noted
	f.noted = 0
	lower()
	inner := f.noted
	f.noted |= outer
	return inner
}

func (f *function) temporary() *ir.Node {
	f.size++
	return &ir.Node{Op: ir.Local, N: f.size - 1}
}

func defining(local *ir.Node) *ir.Node { return &ir.Node{Op: ir.Local, N: local.N, Flags: ir.Define} }

func (f *function) declare(v *types.Var) *ir.Node {
	local := f.temporary()
	f.slots[v] = local.N
	return defining(local)
}

// local returns the slot of v, capturing it from the functions around if need be.
func (f *function) local(v *types.Var) *ir.Node {
	if slot, ok := f.slots[v]; ok {
		return &ir.Node{Op: ir.Local, N: slot}
	}
	inner := f.declare(v)
	if f.outer != nil {
		f.captures = append(f.captures, &ir.Node{Op: ir.Local, N: inner.N, Kids: []*ir.Node{f.outer.local(v)}})
	}
	return &ir.Node{Op: ir.Local, N: inner.N}
}

// noteAssigned records that the variable under the place n changes.
func (f *function) noteAssigned(n *ir.Node) {
	for n.Op == ir.Field {
		n = n.Kids[0]
	}
	if n.Op == ir.Local {
		f.markAssigned(n.N)
	}
}

func (f *function) markAssigned(slot int32) {
	f.assigned = append(f.assigned, slot)
	for _, capture := range f.captures {
		if capture.N == slot {
			capture.Flags |= ir.Define
			f.outer.markAssigned(capture.Kids[0].N)
		}
	}
}

func (f *function) define(sig *types.Signature, body *ast.BlockStmt, at token.Pos) *ir.Node {
	f.sig = sig
	var params, results []*ir.Node
	if recv := sig.Recv(); recv != nil {
		params = append(params, f.declare(recv))
	}
	for param := range sig.Params().Variables() {
		params = append(params, f.declare(param))
	}
	for result := range sig.Results().Variables() {
		if result.Name() != "" {
			local := f.declare(result)
			local.T = f.zeroType(result.Type())
			results = append(results, local)
		}
	}
	var fn *ir.Node
	usage := f.noting(func() {
		f.note(when(f.fromLibrary(sig), f.direct) | when(f.declaresIn(body), ir.Declares|f.direct) | when(within(f.dispatching, body), dispatches))
		fn = f.finish(params, results, f.block(body.List))
	})
	fn.T, fn.Pos, fn.Flags = f.typ(sig), f.pos(at), usage
	return fn
}

func (f *function) finish(params, results []*ir.Node, body *ir.Node) *ir.Node {
	return &ir.Node{Op: ir.Func, N: f.size, Kids: []*ir.Node{block(params...), block(results...), block(f.captures...), body}}
}

func (f *function) closure(lit *ast.FuncLit) *ir.Node {
	sig, ok := f.Info.TypeOf(lit).(*types.Signature)
	if !ok {
		return unknown()
	}
	inner := &function{pkg: f.pkg, declaration: f.declaration, outer: f, slots: map[*types.Var]int32{}}
	return inner.define(sig, lit.Body, lit.Pos())
}

func block(kids ...*ir.Node) *ir.Node { return &ir.Node{Op: ir.Block, Kids: kids} }

func unknown(kids ...*ir.Node) *ir.Node { return &ir.Node{Op: ir.Unknown, Kids: kids} }

func node(op ir.Op, kids ...*ir.Node) *ir.Node { return &ir.Node{Op: op, Kids: kids} }

func assign(targets []*ir.Node, values ...*ir.Node) *ir.Node {
	return &ir.Node{Op: ir.Assign, N: int32(len(targets)), Kids: append(targets, values...)}
}

func set(target, value *ir.Node) *ir.Node { return assign([]*ir.Node{target}, value) }
