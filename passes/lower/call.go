package lower

import (
	"go/ast"
	"go/types"
	"reflect"
	"strings"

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
	if fn := f.staticCallee(e.Fun); fn != nil && len(e.Args) == 1 && f.makesPointer(fn) {
		return node(ir.Addr, node(ir.Seq, block(), f.value(e.Args[0], sig.Params().At(0).Type())))
	}
	n := &ir.Node{Op: ir.Call, N: int32(sig.Results().Len()), Pos: f.pos(e.Pos()), Kids: []*ir.Node{f.expr(e.Fun)}}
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

// makesPointer reports whether fn is a third party's func(T) *T, for a type parameter or a basic type.
// Its signature leaves it nothing to return but a pointer to its argument.
func (f *function) makesPointer(fn *types.Func) bool {
	sig := fn.Signature()
	if sig.Recv() != nil || sig.Params().Len() != 1 || sig.Results().Len() != 1 || f.isFollowed(fn) {
		return false
	}
	param := sig.Params().At(0).Type()
	_, isParam := param.(*types.TypeParam)
	basic, isBasic := param.(*types.Basic)
	result, isPointer := sig.Results().At(0).Type().(*types.Pointer)
	return isPointer && result.Elem() == param && (isParam || isBasic && strings.EqualFold(fn.Name(), basic.Name()))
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
	switch path := fn.Pkg().Path(); {
	case path == "reflect", library.Declares(path):
		return true
	case fn.Name() == "Unmarshal" || fn.Name() == "Decode":
		return f.touched > 0 || f.sig != nil && f.mayReadArguments(f.sig)
	}
	return f.isFollowed(fn) && (f.touching(fn.Origin()) != 0 || f.mayReadArguments(fn.Signature()))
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
			return &ir.Node{Op: ir.MapLit, Pos: n.Pos}
		case *types.Slice:
			n.Kids = append(n.Kids, f.zero(t.Elem(), e.Pos()), f.expr(e.Args[1]))
			return n
		}
		return unknown()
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

func (p *pkg) hasCall(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if call, ok := n.(*ast.CallExpr); ok && p.staticCallee(call.Fun) != nil {
			return true
		}
	}
	return false
}
