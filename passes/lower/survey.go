package lower

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
)

// The bounds on helpers: functions that touch no library, but may compute what one is given.
const (
	maxHelperStatements = 40
	maxHelperOpaque     = 3   // calls that cannot be followed
	maxReaderStatements = 400 // of a function that may be handed a tool's arguments, or passes a library's values along
)

// survey finds out which items touch a library, and which variables can change.
func (p *pkg) survey() {
	for _, it := range p.order {
		switch {
		case it.fn != nil:
			it.uses = p.fromLibrary(it.obj.Type())
			it.direct = it.uses
			p.scan(it, it.fn.Body)
			if named := receiver(it.obj); named != nil {
				if owner := p.items[named.Obj()]; owner != nil {
					it.users = append(it.users, owner)
				}
			}
		case it.kind == ir.MethodsDecl:
			for _, field := range embedded(it.obj.Type()) {
				p.construct(it, field.Type())
			}
		case it.value != nil:
			p.scan(it, it.value)
		case it.tuple != nil:
			it.tuple.users = append(it.tuple.users, it)
		default:
			p.construct(it, it.obj.Type())
		}
	}
	passesOn := func(from, to *item) bool { return !from.scalar() && to.kind != ir.MethodsDecl }
	p.spread(func(it *item) *bool { return &it.uses }, passesOn)
	p.spread(func(it *item) *bool { return &it.changes }, passesOn)
	for _, it := range p.order {
		it.touches = it.touches || it.uses
	}
	p.spread(func(it *item) *bool { return &it.touches }, func(from, _ *item) bool { return !from.scalar() })
	p.spread(func(it *item) *bool { return &it.registers }, func(from, to *item) bool {
		return from.fn != nil && (to.fn == nil || to.fn.Type.Results == nil) && to.kind != ir.MethodsDecl
	})
}

// spread hands a property from each item that has it to its users.
func (p *pkg) spread(property func(*item) *bool, passes func(from, to *item) bool) {
	work := slices.DeleteFunc(slices.Clone(p.order), func(it *item) bool { return !*property(it) })
	for i := 0; i < len(work); i++ {
		for _, user := range work[i].users {
			if has := property(user); !*has && passes(work[i], user) {
				*has = true
				work = append(work, user)
			}
		}
	}
}

// scalar reports whether it is a variable that can hold nothing of a library, as flag.Bool's result.
func (it *item) scalar() bool { return it.kind == ir.VarDecl && it.obj != nil && scalar(it.obj.Type()) }

func scalar(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		_, ok := t.Elem().Underlying().(*types.Basic)
		return ok
	case *types.Basic:
		return true
	}
	return false
}

func (p *pkg) scan(it *item, root ast.Node) {
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		it.changes = it.changes || p.changes(n, stack)
		switch n := n.(type) {
		case *ast.Ident:
			if obj := p.Info.Uses[n]; obj != nil {
				p.use(it, origin(obj), n, stack)
			}
		case *ast.CallExpr:
			p.countCall(it, n)
		case *ast.BlockStmt:
		case ast.Stmt:
			it.statements++
		}
		return true
	})
}

func (p *pkg) use(it *item, obj types.Object, id *ast.Ident, stack []ast.Node) {
	it.direct = it.direct || obj.Pkg() != nil && library.Declares(obj.Pkg().Path()) || obj.Type() != nil && p.fromLibrary(obj.Type())
	if _, isType := obj.(*types.TypeName); isType {
		it.uses = it.uses || p.fromLibrary(obj.Type())
		if _, inSignature := parentOf(id, stack).(*ast.Field); !inSignature {
			p.construct(it, obj.Type())
		}
		return
	}
	if fn, ok := obj.(*types.Func); ok && fn.Signature().Recv() != nil && types.IsInterface(fn.Signature().Recv().Type()) {
		p.invoked[fn.Name()] = true
	}
	flags := p.touching(obj)
	it.touches, it.uses = it.touches || flags != 0, it.uses || flags&ir.Uses != 0
	if v, isVar := obj.(*types.Var); isVar && !it.carries {
		it.carries = p.carrier(v.Type())
	}
	if own := p.items[obj]; own != nil {
		if own != it {
			own.users = append(own.users, it)
		}
		if _, isVar := obj.(*types.Var); isVar {
			p.noteMutation(it, own, id, stack)
		}
	} else if d := p.imported(obj); d != nil {
		if d.Has(ir.Touches) {
			p.unit.Uses = append(p.unit.Uses, d.Sym)
		}
		it.registers = it.registers || d.Has(ir.Registers) && (it.fn == nil || it.fn.Type.Results == nil)
		it.acts = true
	}
}

// parentOf returns what holds the possibly qualified, instantiated or starred name id.
func parentOf(id *ast.Ident, stack []ast.Node) ast.Node {
	for _, n := range slices.Backward(stack) {
		switch n.(type) {
		case *ast.SelectorExpr, *ast.StarExpr, *ast.IndexExpr, *ast.IndexListExpr, *ast.ArrayType:
		default:
			return n
		}
	}
	return id
}

// touching returns those of ir.Touches and ir.Uses that hold of a use of obj. Own items count once the survey is done.
func (p *pkg) touching(obj types.Object) ir.Flags {
	if _, isPkg := obj.(*types.PkgName); isPkg || obj.Pkg() == nil {
		return 0
	}
	if library.Declares(obj.Pkg().Path()) || p.fromLibrary(obj.Type()) {
		return ir.Touches | ir.Uses
	}
	if _, isVar := obj.(*types.Var); isVar && scalar(obj.Type()) {
		return 0
	}
	if own := p.items[obj]; own != nil {
		return own.flags()
	}
	if d := p.imported(obj); d != nil {
		return d.Flags & (ir.Touches | ir.Uses)
	}
	return 0
}

func (it *item) flags() ir.Flags { return when(it.touches, ir.Touches) | when(it.uses, ir.Uses) }

// imported returns the declaration of another package's function or variable, if it is carried.
func (p *pkg) imported(obj types.Object) *ir.Decl {
	if obj.Pkg() == nil || obj.Pkg() == p.Pkg {
		return nil
	}
	if _, isFunc := obj.(*types.Func); isFunc || topLevel(obj) {
		return p.scope.Decl(p.symbol(obj))
	}
	return nil
}

// construct notes that it may make a value of type t, whose methods can then run through any interface.
func (p *pkg) construct(it *item, t types.Type) {
	named := namedBase(t)
	if named == nil {
		return
	}
	if own := p.items[named.Obj()]; own != nil {
		own.users = append(own.users, it)
	} else if d := p.scope.Decl(ir.MethodsOf(p.symbol(named.Obj()))); d != nil && d.Has(ir.Touches) {
		it.touches = true
	}
}

func (p *pkg) countCall(it *item, call *ast.CallExpr) {
	fn := p.staticCallee(call.Fun)
	switch {
	case fn == nil || fn.Pkg() == nil:
	case p.items[fn] != nil:
		it.acts = true
	case fn.Signature().Recv() != nil && types.IsInterface(fn.Signature().Recv().Type()) && !library.Standard(fn.Pkg().Path()):
	case !library.Computes(fn.Pkg().Path()) && p.imported(fn) == nil:
		it.opaque++
	}
}

// staticCallee returns the function or method, perhaps of an interface, that fun names.
func (p *pkg) staticCallee(fun ast.Expr) *types.Func {
	if id := calleeName(fun); id != nil {
		if fn, ok := p.Info.Uses[id].(*types.Func); ok {
			return fn.Origin()
		}
	}
	return nil
}

func calleeName(fun ast.Expr) *ast.Ident {
	switch fun := ast.Unparen(fun).(type) {
	case *ast.Ident:
		return fun
	case *ast.SelectorExpr:
		return fun.Sel
	case *ast.IndexExpr:
		return calleeName(fun.X)
	case *ast.IndexListExpr:
		return calleeName(fun.X)
	}
	return nil
}

// followed reports whether the evaluator gets to see it.
func (p *pkg) followed(it *item) bool {
	switch {
	case it.touches || it.registers || it.fn == nil:
		return true
	case it.isInit():
		return it.acts && !p.unit.Pkg.ThirdParty
	}
	sig := it.obj.Type().(*types.Signature)
	if it.carries || p.mayReadArguments(sig) {
		return it.statements <= maxReaderStatements
	}
	return it.statements <= maxHelperStatements && it.opaque <= maxHelperOpaque && !takesContext(sig)
}

func (p *pkg) mayReadArguments(sig *types.Signature) bool {
	for param := range sig.Params().Variables() {
		if untyped(param.Type()) || p.ownRequest(param.Type()) {
			return true
		}
	}
	return false
}

// untyped reports whether a value of type t can be the arguments of any tool.
func untyped(t types.Type) bool {
	if isRawJSON(t) {
		return true
	}
	if m, ok := t.Underlying().(*types.Map); ok {
		t = m.Elem()
	}
	iface, ok := t.Underlying().(*types.Interface)
	return ok && iface.NumMethods() == 0
}

// ownRequest reports whether t looks like the type in which a program hands its handlers a call's arguments, or their flags.
func (p *pkg) ownRequest(t types.Type) bool {
	named := namedBase(t)
	if named == nil {
		return false
	}
	is, ok := p.requests[named]
	if ok {
		return is
	}
	member := func(name string) types.Object {
		obj, _, _ := types.LookupFieldOrMethod(named, true, nil, name)
		return obj
	}
	holdsArguments := func(name string) bool {
		obj := member(name)
		if method, ok := obj.(*types.Func); ok {
			results := method.Signature().Results()
			return results.Len() > 0 && untyped(results.At(0).Type())
		}
		return obj != nil && untyped(obj.Type())
	}
	is = slices.ContainsFunc([]string{"Arguments", "Args", "Params", "Parameters", "Input", "GetArguments"}, holdsArguments) ||
		types.IsInterface(named) && slices.ContainsFunc([]string{"GetString", "GetBool", "Bool", "Changed"}, func(name string) bool { return member(name) != nil })
	p.requests[named] = is
	return is
}

// takesContext tells functions that do I/O from those that compute.
func takesContext(sig *types.Signature) bool {
	if sig.Params().Len() == 0 {
		return false
	}
	named := namedBase(sig.Params().At(0).Type())
	return named != nil && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == "context"
}
