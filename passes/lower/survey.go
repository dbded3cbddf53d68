package lower

import (
	"cmp"
	"go/ast"
	"go/types"
	"reflect"
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
)

// survey finds out what each item does with libraries, and which variables can change.
func (p *pkg) survey() {
	for _, it := range p.order {
		it.inert = it.kind == ir.VarDecl && it.obj != nil && p.inert(it.obj.Type())
	}
	for _, it := range p.order {
		switch {
		case it.fn != nil:
			it.handles = p.fromLibrary(it.obj.Type())
			it.usage = when(it.handles, p.direct)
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
	slices.Sort(p.declaring)
	slices.Sort(p.dispatching)
	// What a function hands on depends on whether it declares and is public, so that is settled first.
	p.spread(func(user, it *item) bool {
		had := user.usage
		user.usage |= it.handsOn() & (ir.Declares | ir.Public)
		return user.usage != had
	})
	p.spread((*item).inherit)
}

// directUsage returns the flags of the package's code that mentions a library, from the libraries that it imports.
func (p *pkg) directUsage() ir.Flags {
	var usage ir.Flags
	for _, imported := range p.Pkg.Imports() {
		path := p.Forks.Origin(imported.Path())
		usage |= when(library.Serves(path), ir.Public)
		if library.Declares(path) && !library.Schemas(path) {
			usage |= ir.Surface | when(library.Serves(path), ir.Serves)
		}
	}
	// Without any, it can only mention a library's values that another package hands it.
	return ir.Touches | ir.Uses | ir.Own | cmp.Or(usage, ir.Surface)
}

// spread lets the users of each item take something over from it, until take reports no more news.
func (p *pkg) spread(take func(user, it *item) bool) {
	for work := slices.Clone(p.order); len(work) > 0; {
		it := work[len(work)-1]
		work = work[:len(work)-1]
		for _, user := range it.users {
			if take(user, it) {
				work = append(work, user)
			}
		}
	}
}

// inherit takes over what follows from a reference to another item, and reports whether that is news.
func (it *item) inherit(from *item) bool {
	usage, reads, registers := from.handsOn(), from.reads && !from.inert && !onlyReads(from.flags()), from.registers && from.fn != nil && it.returnsNothing()
	if it.kind == ir.MethodsDecl { // making a value does not call its methods
		usage, reads, registers = usage&^ir.Uses, false, false
	}
	if usage&^it.usage == 0 && (!reads || it.reads) && (!registers || it.registers) {
		return false
	}
	it.usage, it.reads, it.registers = it.usage|usage, it.reads || reads, it.registers || registers
	return true
}

// handsOn returns the flags that code gets by referring to the item.
func (it *item) handsOn() ir.Flags {
	if it.inert {
		return 0
	}
	return inherited(it.kind, it.flags())
}

func (it *item) flags() ir.Flags { return it.usage | when(it.standalone(), ir.Standalone) }

// usageOfImport returns the flags of another package's declaration, as its users see them.
func usageOfImport(d *ir.Decl) ir.Flags { return d.Flags &^ when(d.Pkg.ThirdParty, ir.Own) }

// onlyReads reports whether flags are those of a standalone function that declares nothing.
func onlyReads(flags ir.Flags) bool { return flags&(ir.Standalone|ir.Declares) == ir.Standalone }

// standalone reports whether a function does the same with libraries whoever calls it: it takes no text and nothing
// that could hold a library's value, and hands none back. A test for "-test.v" is one. So is the getter of a
// client that is set up from a private flag set; such a function may return the client, and must not be Public.
func (it *item) standalone() bool {
	if it.fn == nil || it.fn.Recv != nil || !it.has(ir.Uses) || it.has(ir.Declares) && (it.has(ir.Public) || it.handles) {
		return false
	}
	sig := it.obj.Type().(*types.Signature)
	for param := range sig.Params().Variables() {
		if !scalar(param.Type()) || kindOf(param.Type()) == reflect.String || kindOf(param.Type()) == reflect.Pointer {
			return false
		}
	}
	for result := range sig.Results().Variables() {
		if !scalar(result.Type()) && !isError(result.Type()) && !it.has(ir.Declares) {
			return false
		}
	}
	return true
}

// inherited returns the flags that code gets by referring to a declaration.
func inherited(kind ir.DeclKind, usage ir.Flags) ir.Flags {
	if usage&ir.Standalone != 0 { // Ambient lets a program find it, and evaluate it once
		return ir.Ambient | when(!onlyReads(usage), usage&ir.Usage&^ir.Own)
	}
	if kind == ir.VarDecl && usage&ir.Touches != 0 {
		return usage&ir.Usage | ir.Ambient
	}
	return usage & ir.Usage
}

func (it *item) returnsNothing() bool { return it.fn == nil || it.fn.Type.Results == nil }

// inert reports whether t is plain data, as the result of flag.Bool is. It holds nothing of a library, and has no method that touches one.
func (p *pkg) inert(t types.Type) bool {
	if scalar(t) {
		return true
	}
	is, known := p.inertTypes[t]
	if known {
		return is
	}
	p.inertTypes[t] = false // for types that refer to themselves
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		is = !p.fromLibrary(t) && p.inert(t.Underlying()) && (t.NumMethods() == 0 || t.Obj().Pkg() != p.Pkg && !p.methodsTouch(t))
	case *types.Pointer:
		is = p.inert(t.Elem())
	case *types.Slice:
		is = p.inert(t.Elem())
	case *types.Struct:
		is = !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return !p.inert(f.Type()) })
	}
	p.inertTypes[t] = is
	return is
}

// methodsTouch reports whether another package's type has a method that touches a library.
func (p *pkg) methodsTouch(named *types.Named) bool {
	d := p.scope.Decl(ir.MethodsOf(p.symbol(named.Obj())))
	return d != nil && d.Has(ir.Touches)
}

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
		switch p.access(n, stack) {
		case library.Defines:
			it.usage |= ir.Declares | p.direct
			p.declaring = append(p.declaring, n.Pos())
			fallthrough
		case library.Reads:
			it.reads = true
		}
		if !p.unit.Pkg.ThirdParty && p.direct&ir.Public == 0 && p.answersListTools(n) { // with an MCP library, it is a middleware
			p.addSign(ir.ServesTools, n.Pos())
		}
		switch n := n.(type) {
		case *ast.Ident:
			if obj := p.Info.Uses[n]; obj != nil {
				p.use(it, origin(obj), n, stack)
			}
		case *ast.CallExpr:
			if fn := p.staticCallee(n.Fun); fn != nil && p.items[fn] != nil {
				it.acts = true
			}
		case *ast.AssignStmt:
			for _, target := range n.Lhs {
				p.noteReassigned(target, stack)
			}
		case *ast.SliceExpr:
			it.usage |= when(slicesArguments(n), ir.Public|ir.Surface)
		case *ast.IncDecStmt:
			p.noteReassigned(n.X, stack)
		case *ast.CompositeLit:
			return !oversized(n)
		}
		return true
	})
}

// dispatches is the usage of code that reads os.Args, and so may choose a command by itself.
const dispatches = ir.Touches | ir.Uses | ir.Own | ir.Surface | ir.Ambient

func (p *pkg) use(it *item, obj types.Object, id *ast.Ident, stack []ast.Node) {
	if _, isType := obj.(*types.TypeName); isType {
		it.usage |= when(p.fromLibrary(obj.Type()), p.direct)
		if _, inSignature := parentOf(id, stack).(*ast.Field); !inSignature {
			p.construct(it, obj.Type())
		}
		return
	}
	if fn, ok := obj.(*types.Func); ok && fn.Signature().Recv() != nil && types.IsInterface(fn.Signature().Recv().Type()) {
		p.invoked[fn.Name()] = true
	}
	if it.usage |= p.touching(obj); p.readsArguments(obj, stack) {
		it.usage |= dispatches
		p.dispatching = append(p.dispatching, id.Pos())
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
		it.registers = it.registers || d.Has(ir.Registers) && it.returnsNothing()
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

// touching returns the flags of ir.Usage that code gets by referring to obj. Own items count once the survey is done.
func (p *pkg) touching(obj types.Object) ir.Flags {
	if _, isPkg := obj.(*types.PkgName); isPkg || obj.Pkg() == nil {
		return 0
	}
	return p.usageThrough(obj) | when(p.hosts(obj), ir.Hosts)
}

// hosts reports whether obj belongs to a library of commands, gives a server, or is a variable that could hide either.
func (p *pkg) hosts(obj types.Object) bool {
	path, t := p.pathOf(obj), obj.Type()
	if library.Declares(path) && !library.Serves(path) {
		return true
	}
	isServer := func(t types.Type) bool {
		named := namedBase(t)
		return named != nil && named.Obj().Pkg() != nil && library.Server(p.pathOf(named.Obj()), named.Obj().Name())
	}
	switch obj := obj.(type) {
	case *types.Func:
		results := obj.Signature().Results()
		return results.Len() > 0 && isServer(results.At(0).Type())
	case *types.Var:
		opaque := topLevel(obj) && !library.Standard(path) && (kindOf(t) == reflect.Func || types.IsInterface(t) && !isError(t))
		return opaque || (topLevel(obj) || obj.IsField()) && isServer(t) || topLevel(obj) && p.carrier(t)
	}
	return false
}

func (p *pkg) usageThrough(obj types.Object) (usage ir.Flags) {
	_, isVar := obj.(*types.Var)
	_, isFunc := obj.(*types.Func)
	switch path := p.pathOf(obj); {
	case library.Declares(path):
		return p.direct | when(library.Public(path, obj.Name(), isFunc, topLevel(obj)), ir.Public) | when(library.Ambient(path) && topLevel(obj), ir.Ambient)
	case p.fromLibrary(obj.Type()):
		usage = p.direct | when(isVar && topLevel(obj), ir.Ambient)
	case isVar && scalar(obj.Type()):
		return 0
	case isVar && topLevel(obj) && p.carrier(obj.Type()):
		usage = ir.Ambient
	}
	if own := p.items[obj]; own != nil {
		return usage | own.handsOn()
	}
	if d := p.imported(obj); d != nil && (!isVar || !p.inert(obj.Type())) {
		return usage | inherited(d.Kind, usageOfImport(d))
	}
	return usage
}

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
	} else if d := p.scope.Decl(ir.MethodsOf(p.symbol(named.Obj()))); d != nil {
		it.usage |= usageOfImport(d) & ir.Usage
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

// followed reports whether the evaluator gets to see it. Of the functions, only an init that can change nothing it sees is left out.
func (p *pkg) followed(it *item) bool {
	return !it.isInit() || it.has(ir.Touches) || it.registers || it.acts && !p.unit.Pkg.ThirdParty
}
