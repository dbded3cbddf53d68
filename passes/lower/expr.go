package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strconv"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/limit"
)

// value lowers e as a value of type to.
func (f *function) value(e ast.Expr, to types.Type) *ir.Node {
	n, from := f.expr(e), f.Info.TypeOf(e)
	if n.Op == ir.Zero && to != nil && f.Info.Types[e].IsNil() {
		return f.zero(to, e.Pos())
	}
	out := f.convert(n, from, to)
	if out.Op == ir.Box && (specimen(n) || grammar(from) || kindOf(from) == reflect.Func && f.fromLibrary(from)) {
		f.inspected(from)
		f.grammarMethods(from)
	}
	return out
}

// specimen reports whether n is the kind of value that exists only to show its type to a reflector.
func specimen(n *ir.Node) bool {
	switch n.Op {
	case ir.Addr, ir.Convert:
		return specimen(n.Kids[0])
	case ir.StructLit:
		return len(n.Kids) == 0
	}
	return n.Op == ir.Zero
}

// convert makes an implicit conversion to an interface explicit.
func (f *function) convert(n *ir.Node, from, to types.Type) *ir.Node {
	if from == nil || kindOf(to) != reflect.Interface || kindOf(from) == reflect.Interface || from == types.Typ[types.UntypedNil] {
		return n
	}
	if to.Underlying().(*types.Interface).NumMethods() > 0 || kindOf(from) == reflect.String {
		f.methods(from) // of a string, so that it is known whether it formats itself
	}
	return &ir.Node{Op: ir.Box, T: f.typ(types.Default(from)), Kids: []*ir.Node{n}}
}

func (f *function) zero(t types.Type, at token.Pos) *ir.Node {
	n := &ir.Node{Op: ir.Zero, T: f.zeroType(t)}
	if n.T.Kind == reflect.Struct || n.T.Kind == reflect.String {
		n.Pos = f.pos(at)
		f.touchingMethods(t)
	}
	return n
}

func (f *function) expr(e ast.Expr) *ir.Node {
	tv := f.Info.Types[e]
	if tv.Value != nil {
		return f.constant(e, tv.Value)
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return f.expr(e.X)
	case *ast.Ident:
		return f.ident(e)
	case *ast.FuncLit:
		return f.closure(e)
	case *ast.CompositeLit:
		return f.composite(e)
	case *ast.SelectorExpr:
		return f.selector(e)
	case *ast.CallExpr:
		return f.call(e)
	case *ast.StarExpr:
		return f.deref(f.expr(e.X), e.Pos())
	case *ast.IndexListExpr:
		return f.expr(e.X)
	case *ast.IndexExpr:
		return f.index(e)
	case *ast.SliceExpr:
		return f.sized(node(ir.Reslice, f.expr(e.X), f.optional(e.Low), f.optional(e.High)), e.Max)
	case *ast.TypeAssertExpr:
		return f.assert(f.expr(e.X), f.Info.TypeOf(e.Type), e.Lparen)
	case *ast.UnaryExpr:
		return f.unary(e)
	case *ast.BinaryExpr:
		return f.binary(e.Op, f.expr(e.X), f.expr(e.Y), f.Info.TypeOf(e.X), f.Info.TypeOf(e.Y))
	}
	return unknown()
}

func (f *function) optional(e ast.Expr) *ir.Node {
	if e == nil {
		return nil
	}
	return f.expr(e)
}

func (f *function) constant(e ast.Expr, v constant.Value) *ir.Node {
	switch v.Kind() {
	case constant.Bool:
		n := &ir.Node{Op: ir.Bool}
		if constant.BoolVal(v) {
			n.N = 1
		}
		return n
	case constant.String:
		return f.text(e, constant.StringVal(v))
	case constant.Int:
		return &ir.Node{Op: ir.Number, S: v.ExactString(), Pos: f.pos(e.Pos())}
	case constant.Float:
		x, _ := constant.Float64Val(v)
		return &ir.Node{Op: ir.Number, S: strconv.FormatFloat(x, 'f', -1, 64), Pos: f.pos(e.Pos())}
	}
	return unknown()
}

func (f *function) text(e ast.Expr, text string) *ir.Node {
	if id := calleeName(e); id != nil && jsonConstant(f.Info.Uses[id]) {
		if obj := f.Info.Uses[id]; f.items[obj] != nil || f.imported(obj) != nil {
			return f.global(obj)
		}
	}
	n := &ir.Node{Op: ir.String, S: text, Pos: f.pos(e.Pos())}
	if lit, ok := e.(*ast.BasicLit); ok {
		n.Flags = when(lit.Value[0] == '`', ir.Raw) | when(lit.Value[0] == '"' && len(lit.Value) == len(text)+2, ir.Literal)
	}
	return n
}

func (f *function) global(obj types.Object) *ir.Node {
	sym := f.symbol(obj)
	f.refer(sym)
	return &ir.Node{Op: ir.Global, S: sym, T: ir.Basic(kindOf(obj.Type()))}
}

func (f *function) noteUse(obj types.Object) { f.note(f.touching(origin(obj))) }

func (f *function) ident(id *ast.Ident) *ir.Node {
	switch obj := f.Info.Uses[id].(type) {
	case *types.Nil:
		return &ir.Node{Op: ir.Zero, T: ir.Basic(reflect.Pointer)}
	case *types.Var:
		f.noteUse(obj)
		if topLevel(obj) {
			return f.global(obj)
		}
		local := f.local(obj)
		local.Flags = when(f.reassigned[obj], ir.Reassigned)
		return local
	case *types.Func:
		return f.funcRef(obj, id)
	}
	return unknown()
}

func (f *function) funcRef(fn *types.Func, id *ast.Ident) *ir.Node {
	f.noteUse(fn)
	ref := &ir.Node{Op: ir.FuncRef, S: f.symbol(fn.Origin())}
	f.refer(ref.S)
	var args []types.Type
	if named := receiver(fn); named != nil {
		for arg := range named.TypeArgs().Types() {
			args = append(args, arg)
		}
	}
	for arg := range f.Info.Instances[id].TypeArgs.Types() {
		args = append(args, arg)
	}
	if len(args) > 0 {
		ref.T = new(ir.Type)
		for _, arg := range args {
			ref.T.Args = append(ref.T.Args, f.assertable(arg))
			f.touchingMethods(arg)
			if f.mayReflect(fn) {
				f.inspected(arg)
			}
		}
	}
	return ref
}

func (f *function) deref(n *ir.Node, at token.Pos) *ir.Node {
	return &ir.Node{Op: ir.Deref, Pos: f.pos(at), Kids: []*ir.Node{n}}
}

func (f *function) address(n *ir.Node) *ir.Node {
	if n.Op == ir.Deref {
		return n.Kids[0]
	}
	f.noteAssigned(n)
	return node(ir.Addr, n)
}

func (f *function) selector(e *ast.SelectorExpr) *ir.Node {
	sel := f.Info.Selections[e]
	if sel == nil {
		return f.ident(e.Sel)
	}
	if sel.Kind() == types.MethodExpr {
		if fn := sel.Obj().(*types.Func); len(sel.Index()) == 1 && !types.IsInterface(sel.Recv()) {
			return f.funcRef(fn, e.Sel)
		}
		return unknown()
	}
	path := sel.Index()
	if sel.Kind() == types.MethodVal {
		path = path[:len(path)-1]
	}
	n, t := f.expr(e.X), sel.Recv()
	for _, i := range path {
		if ptr, ok := core(t).(*types.Pointer); ok {
			n, t = f.deref(n, e.Sel.Pos()), ptr.Elem()
		}
		s, ok := core(t).(*types.Struct)
		if !ok {
			return unknown(n)
		}
		field := s.Field(i)
		f.noteUse(field)
		t = field.Type()
		n = &ir.Node{Op: ir.Field, S: field.Name(), T: f.zeroType(t), Flags: when(f.reassigned[field.Origin()], ir.Reassigned), Kids: []*ir.Node{n}}
	}
	method, ok := sel.Obj().(*types.Func)
	if !ok {
		return n
	}
	if types.IsInterface(t) {
		f.noteUse(method)
		return &ir.Node{Op: ir.Invoke, S: method.Name(), Kids: []*ir.Node{f.convert(n, t, t.Underlying())}}
	}
	switch has, wants := kindOf(t) == reflect.Pointer, pointerReceiver(method); {
	case has && !wants:
		n = f.deref(n, e.Sel.Pos())
	case wants && !has:
		n = f.address(n)
	}
	ref := f.funcRef(method, e.Sel)
	ref.Kids = []*ir.Node{n}
	return ref
}

func (f *function) index(e *ast.IndexExpr) *ir.Node {
	switch t := core(f.Info.TypeOf(e.X)).(type) {
	case *types.Signature:
		return f.expr(e.X)
	case *types.Map:
		return &ir.Node{Op: ir.Lookup, T: f.zeroType(t.Elem()), Pos: f.pos(e.Lbrack), Kids: []*ir.Node{f.expr(e.X), f.expr(e.Index)}}
	case *types.Pointer:
		return node(ir.Index, f.deref(f.expr(e.X), e.Pos()), f.expr(e.Index))
	}
	return node(ir.Index, f.expr(e.X), f.expr(e.Index))
}

func (f *function) assert(x *ir.Node, t types.Type, at token.Pos) *ir.Node {
	n := &ir.Node{Op: ir.Assert, T: f.assertable(t), Pos: f.pos(at), Kids: []*ir.Node{x}}
	f.note(when(t != nil && f.fromLibrary(t), f.direct))
	return n
}

func (f *function) unary(e *ast.UnaryExpr) *ir.Node {
	x := f.expr(e.X)
	switch e.Op {
	case token.AND:
		return f.address(x)
	case token.NOT:
		return node(ir.Not, x)
	case token.SUB:
		return f.binary(token.SUB, &ir.Node{Op: ir.Number, S: "0"}, x, nil, nil)
	}
	return unknown(x)
}

func (f *function) binary(op token.Token, x, y *ir.Node, xt, yt types.Type) *ir.Node {
	n := &ir.Node{Op: ir.Binary, N: int32(op), Kids: []*ir.Node{f.convert(x, xt, yt), f.convert(y, yt, xt)}}
	n.Flags = when(isError(xt), ir.OfError) | when(isInteger(kindOf(xt)), ir.Counted)
	if op == token.QUO {
		n.T = ir.Basic(kindOf(xt))
	}
	return n
}

func isInteger(kind reflect.Kind) bool { return kind >= reflect.Int && kind <= reflect.Uintptr }

func (f *function) composite(e *ast.CompositeLit) *ir.Node {
	t := f.Info.TypeOf(e)
	if ptr, ok := core(t).(*types.Pointer); ok { // an elided &T
		return node(ir.Addr, f.literal(e, ptr.Elem()))
	}
	return f.literal(e, t)
}

func (f *function) literal(e *ast.CompositeLit, t types.Type) *ir.Node {
	if t == nil || oversized(e) {
		return unknown()
	}
	f.note(when(f.fromLibrary(t), f.direct))
	n := &ir.Node{Pos: f.pos(e.Pos()), Flags: f.noting(func() { f.touchingMethods(t) }) & ir.Touches}
	switch u := core(t).(type) {
	case *types.Struct:
		n.Op, n.T = ir.StructLit, f.typ(t)
		for i, elt := range e.Elts {
			var field *types.Var
			if kv, ok := elt.(*ast.KeyValueExpr); ok {
				field, _ = f.Info.Uses[calleeName(kv.Key)].(*types.Var)
				elt = kv.Value
			} else if i < u.NumFields() {
				field = u.Field(i)
			}
			if field != nil {
				n.Kids = append(n.Kids, &ir.Node{Op: ir.Entry, S: field.Name(), Pos: f.pos(elt.Pos()), Kids: []*ir.Node{f.value(elt, field.Type())}})
			}
		}
		if named := namedBase(t); named != nil && !f.fromLibrary(t) && tagged(t) && f.firstParty(named) {
			f.refer(f.shape(named)) // it may be a schema in the project's own types
		}
	case *types.Map:
		n.Op = ir.MapLit
		for _, elt := range e.Elts {
			if kv, ok := elt.(*ast.KeyValueExpr); ok {
				n.Kids = append(n.Kids, f.expr(kv.Key), f.value(kv.Value, u.Elem()))
			}
		}
	case interface{ Elem() types.Type }:
		n.Op = ir.SliceLit
		for _, elt := range e.Elts {
			if kv, ok := elt.(*ast.KeyValueExpr); ok {
				n.Op, elt = ir.Unknown, kv.Value
			}
			n.Kids = append(n.Kids, f.value(elt, u.Elem()))
		}
		if array, ok := u.(*types.Array); ok && array.Len() != int64(len(n.Kids)) {
			n.Op = ir.Unknown
		}
	}
	return n
}

// oversized reports whether a literal is data, with more plain items than a value may have.
func oversized(e *ast.CompositeLit) bool {
	return len(e.Elts) > limit.Size.Value && !slices.ContainsFunc(e.Elts, func(item ast.Expr) bool {
		lit, ok := item.(*ast.BasicLit)
		return !ok || lit.Kind == token.STRING
	})
}

func (p *pkg) firstParty(named *types.Named) bool {
	if named.Obj().Pkg() == p.Pkg {
		return true
	}
	d := p.scope.Decl(ir.ShapeOf(p.symbol(named.Obj())))
	return d != nil && d.File != ""
}
