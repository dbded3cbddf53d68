package lower

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
)

func (f *function) call(e *ast.CallExpr) *ir.Node {
	fun := f.Info.Types[e.Fun]
	if fun.IsType() && len(e.Args) == 1 {
		return f.conversion(e.Args[0], fun.Type)
	}
	name := calleeName(e.Fun)
	if builtin, ok := f.Info.Uses[name].(*types.Builtin); ok {
		return f.builtin(builtin.Name(), e)
	}
	sig, ok := core(fun.Type).(*types.Signature)
	if !ok { // a call of C
		return unknown(f.exprs(e.Args)...)
	}
	n := &ir.Node{Op: ir.Call, N: int32(sig.Results().Len()), Pos: f.pos(e.Pos()), Flags: when(f.exits(e), ir.Exits), Kids: []*ir.Node{f.expr(e.Fun)}}
	if name != nil {
		n.Pos = f.pos(name.Pos())
	}
	if named := namedBase(fun.Type); named != nil {
		n.S = f.symbol(named.Obj())
	}
	before, args := f.spreadTuple(e.Args, func(i int) types.Type { return paramType(sig, i, e.Ellipsis.IsValid()) })
	if fn := f.staticCallee(e.Fun); fn != nil && before == nil && f.mayReflect(fn) {
		for i, arg := range args {
			// A project's own function gets to reflect only on handlers and on targets to decode into.
			if arg.Op == ir.Box && (!f.isFollowed(fn) || arg.T.Kind == reflect.Func || arg.Kids[0].Op == ir.Addr) {
				f.inspected(f.Info.TypeOf(e.Args[i]))
			}
		}
	}
	if last := sig.Params().Len() - 1; sig.Variadic() && !e.Ellipsis.IsValid() && len(args) >= last {
		rest := &ir.Node{Op: ir.Zero, T: ir.Basic(reflect.Slice)}
		if len(args) > last {
			rest = node(ir.SliceLit, args[last:]...)
		}
		args = append(args[:last:last], rest)
	}
	n.Kids = append(n.Kids, args...)
	if before != nil {
		return node(ir.Seq, before, n)
	}
	return n
}

func paramType(sig *types.Signature, i int, spread bool) types.Type {
	last := sig.Params().Len() - 1
	if last < 0 {
		return nil
	}
	t := sig.Params().At(min(i, last)).Type()
	if slice, ok := core(t).(*types.Slice); ok && sig.Variadic() && i >= last && !spread {
		return slice.Elem()
	}
	return t
}

// spreadTuple lowers a list of operands to the types that to gives. When the list is one
// expression with several results, it also returns the statement that must run first.
func (f *function) spreadTuple(list []ast.Expr, to func(int) types.Type) (before *ir.Node, values []*ir.Node) {
	if len(list) == 1 {
		if tuple, ok := f.Info.TypeOf(list[0]).(*types.Tuple); ok && tuple.Len() > 1 {
			var targets []*ir.Node
			for i := range tuple.Len() {
				part := f.temporary()
				targets = append(targets, defining(part))
				values = append(values, f.convert(part, tuple.At(i).Type(), to(i)))
			}
			return assign(targets, f.tuple(list[0])), values
		}
	}
	for i, e := range list {
		values = append(values, f.value(e, to(i)))
	}
	return nil, values
}

// tuple lowers an expression that gives several results.
func (f *function) tuple(e ast.Expr) *ir.Node {
	n := f.expr(e)
	if n.Op == ir.Lookup || n.Op == ir.Assert {
		n.Flags |= ir.CommaOK
	}
	return n
}

func (f *function) exprs(list []ast.Expr) (out []*ir.Node) {
	for _, e := range list {
		out = append(out, f.expr(e))
	}
	return out
}

func (f *function) isFollowed(fn *types.Func) bool {
	if it := f.items[fn.Origin()]; it != nil {
		return f.followed(it)
	}
	return f.imported(fn.Origin()) != nil
}

// mayReflect reports whether the evaluator may need the structure of the types that fn is given.
func (f *function) mayReflect(fn *types.Func) bool {
	if fn.Pkg() == nil {
		return false
	}
	switch path := f.pathOf(fn); {
	case path == "reflect", library.Declares(path):
		return true
	case f.decodesDeclarations(fn):
		return true
	case path == "encoding/json":
		return fn.Name() == "Unmarshal" && f.sig != nil && mayTakeArguments(f.sig)
	}
	return f.isFollowed(fn) && (f.touching(fn.Origin())&ir.Touches != 0 || mayTakeArguments(fn.Signature()))
}

// mayTakeArguments reports whether a function can be handed the arguments of any tool: bare, or in a type of the program's own.
func mayTakeArguments(sig *types.Signature) bool {
	for param := range sig.Params().Variables() {
		if untyped(param.Type()) || holdsUntyped(param.Type()) {
			return true
		}
	}
	return false
}

// untyped reports whether t can hold any JSON object, decoded or as text.
func untyped(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Slice:
		return kindOf(u.Elem()) == reflect.Uint8 && namedBase(t) != nil
	case *types.Map:
		t = u.Elem()
	}
	iface, ok := t.Underlying().(*types.Interface)
	return ok && iface.NumMethods() == 0
}

func holdsUntyped(t types.Type) bool {
	named := namedBase(t)
	if named == nil {
		return false
	}
	s, ok := named.Underlying().(*types.Struct)
	return ok && slices.ContainsFunc(slices.Collect(s.Fields()), func(field *types.Var) bool { return untyped(field.Type()) })
}

func (f *function) conversion(arg ast.Expr, to types.Type) *ir.Node {
	if kindOf(to) == reflect.Interface || f.Info.Types[arg].IsNil() {
		return f.value(arg, to)
	}
	n := &ir.Node{Op: ir.Convert, T: f.typ(to), Kids: []*ir.Node{f.expr(arg)}}
	if slice, ok := core(to).(*types.Slice); ok && kindOf(slice.Elem()) == reflect.Int32 && kindOf(f.Info.TypeOf(arg)) == reflect.String {
		return unknown(n) // runes, which unlike bytes are not indexed as a string is
	}
	return n
}

func (f *function) builtin(name string, e *ast.CallExpr) *ir.Node {
	n := &ir.Node{Op: ir.Call, N: 1, Pos: f.pos(e.Pos()), Kids: []*ir.Node{{Op: ir.FuncRef, S: name}}}
	switch name {
	case "new":
		if tv := f.Info.Types[e.Args[0]]; tv.IsType() {
			return node(ir.Addr, f.zero(tv.Type, e.Pos()))
		}
		return node(ir.Addr, node(ir.Seq, block(), f.expr(e.Args[0]))) // a copy, even of a variable
	case "make":
		switch t := core(f.Info.TypeOf(e.Args[0])).(type) {
		case *types.Map:
			return f.sized(&ir.Node{Op: ir.MapLit, Pos: n.Pos}, e.Args[1:]...)
		case *types.Slice:
			n.Kids = append(n.Kids, f.zero(t.Elem(), e.Pos()), f.expr(e.Args[1]))
			return f.sized(n, e.Args[2:]...)
		}
		return f.sized(unknown(), e.Args[1:]...)
	case "append":
		slice, ok := core(f.Info.TypeOf(e)).(*types.Slice)
		if !ok || e.Ellipsis.IsValid() {
			break
		}
		before, values := f.spreadTuple(e.Args, func(i int) types.Type {
			if i == 0 {
				return slice
			}
			return slice.Elem()
		})
		n.Kids = append(n.Kids, values[0], node(ir.SliceLit, values[1:]...))
		if before != nil {
			return node(ir.Seq, before, n)
		}
		return n
	}
	n.Kids = append(n.Kids, f.exprs(e.Args)...)
	return n
}

// sized puts the capacity of what n makes before n. Its value is of no interest, but it may read a flag,
// unless it is a constant or a length. It may be nil.
func (f *function) sized(n *ir.Node, capacity ...ast.Expr) *ir.Node {
	if len(capacity) == 0 || capacity[0] == nil || f.Info.Types[capacity[0]].Value != nil {
		return n
	}
	if call, ok := capacity[0].(*ast.CallExpr); ok && f.isLen(call) {
		return n
	}
	return node(ir.Seq, block(f.expr(capacity[0])), n)
}

func (p *pkg) hasCall(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if call, ok := n.(*ast.CallExpr); ok && p.staticCallee(call.Fun) != nil {
			return true
		}
	}
	return false
}
