package lower

import (
	"go/types"
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
)

// emit lowers what importers, initialisation and the package's own roots can reach.
func (p *pkg) emit() {
	var queue []*item
	need := func(it *item) {
		if it != nil && !it.queued && p.followed(it) {
			it.queued = true
			queue = append(queue, it)
		}
	}
	var variables, functions []*item
	for _, it := range p.order {
		switch {
		case it.isInit() && p.followed(it):
			functions = append(functions, it)
		case p.initialisedForEffect(it):
			variables = append(variables, it)
		case !it.has(ir.Touches) && !p.offered(it):
			continue
		}
		need(it)
	}
	for i := 0; i < len(queue); i++ {
		d := p.lowerItem(queue[i])
		p.unit.Decls = append(p.unit.Decls, d)
		for _, sym := range d.Refs {
			need(p.bySym[sym])
		}
	}
	if steps := slices.Concat(variables, functions); len(steps) > 0 {
		p.unit.Decls = append(p.unit.Decls, p.initDecl(steps))
	}
	for _, it := range p.order {
		if it.kind == ir.MethodsDecl && p.offered(it) && tagged(it.obj.Type()) {
			p.shapes[p.shape(it.obj.Type().(*types.Named))].Flags |= ir.Exported
		}
	}
	if !p.unit.Pkg.ThirdParty {
		p.markVarying()
		p.markPrints()
		if slices.ContainsFunc(p.order, func(it *item) bool { return it.has(ir.Declares) }) {
			p.listUses(p.hiddenNames())
		}
	}
	slices.Sort(p.unit.Uses)
	p.unit.Uses = slices.Compact(p.unit.Uses)
}

// initialisedForEffect tells the variables that are initialised in order from those that can wait for their first use.
func (p *pkg) initialisedForEffect(it *item) bool {
	if it.kind != ir.VarDecl || it.value == nil {
		return false
	}
	blank := it.obj != nil && it.obj.Name() == "_"
	if blank && !it.acts && !p.hasCall(it.value) {
		return false // an interface check
	}
	return it.has(ir.Touches) || it.registers || blank && it.acts && !p.unit.Pkg.ThirdParty
}

// offered reports whether importers get to follow it. Third parties offer only what touches a library, registrars and helpers.
func (p *pkg) offered(it *item) bool {
	return it.obj != nil && it.obj.Exported() && !p.unit.Main && (it.has(ir.Touches) || !p.unit.Pkg.ThirdParty || it.fn != nil && (IsHelper(it.fn) || p.registrar(it)))
}

// registrar reports whether a function keeps, in a package-level variable, values whose methods take a library's.
func (p *pkg) registrar(it *item) bool {
	params := it.obj.Type().(*types.Signature).Params()
	return it.registers && slices.ContainsFunc(slices.Collect(params.Variables()), func(param *types.Var) bool { return p.carrier(param.Type()) })
}

func (p *pkg) lowerItem(it *item) *ir.Decl {
	d := p.newDecl(it.sym, it.kind, it.at)
	f := p.newFunction(it)
	switch it.kind {
	case ir.FuncDecl:
		fn := it.obj.(*types.Func)
		for param := range fn.Signature().TypeParams().TypeParams() {
			p.typeParams[param] = int32(fn.Signature().RecvTypeParams().Len())
		}
		d.SetCode(f.define(fn.Signature(), it.fn.Body, it.at))
		for result := range fn.Signature().Results().Variables() {
			f.touchingMethods(result.Type()) // callers may not import the type's package
		}
		d.Flags = when(pointerReceiver(fn), ir.PtrRecv) | when(it.has(ir.Uses) && !it.has(ir.Declares) && !it.reads, ir.Inspects) | when(it.registers, ir.Registers) |
			when(it.callers() > 0, ir.Referred) | when(it.callers() > 1, ir.Shared) | when(p.neverReturns(it), ir.Exits) | when(it.standalone(), ir.Standalone)
	case ir.VarDecl:
		d.SetCode(f.initialiser(it))
		d.Flags = p.variableFlags(it) | when(len(it.mutators) > 0, ir.Prepared)
	default:
		d.SetCode(f.methodSet(it.obj.Type().(*types.Named)))
	}
	d.Flags |= it.usage | when(p.offered(it), ir.Exported) | when(p.unused(it), ir.Unused)
	slices.Sort(f.refs)
	d.Refs = slices.Compact(f.refs)
	return d
}

// unused reports whether nothing in the package refers to it. Code anywhere may call an exported method through an interface.
func (p *pkg) unused(it *item) bool {
	if it.fn != nil && it.fn.Recv != nil {
		return !it.obj.Exported() && it.callers() == 0 && !p.invoked[it.obj.Name()]
	}
	return len(it.users) == 0
}

func when(cond bool, flag ir.Flags) ir.Flags {
	if cond {
		return flag
	}
	return 0
}

func (f *function) initialiser(it *item) *ir.Node {
	var value *ir.Node
	var before []*ir.Node
	switch {
	case it.tuple != nil:
		f.refer(it.tuple.sym)
		value = f.temporary()
		targets := make([]*ir.Node, it.index+1)
		targets[it.index] = defining(value)
		before = append(before, assign(targets, &ir.Node{Op: ir.Global, S: it.tuple.sym}))
		value = f.convert(value, f.Info.TypeOf(it.tuple.value).(*types.Tuple).At(it.index).Type(), it.obj.Type())
	case it.obj == nil:
		value = f.expr(it.value)
	case it.value != nil:
		value = f.value(it.value, it.obj.Type())
	case it.embeds != nil:
		value = f.embeddedValue(it)
	default:
		value = f.zero(it.obj.Type(), it.at)
	}
	if it.obj != nil {
		f.touchingMethods(it.obj.Type())
	}
	fn := f.finish(nil, nil, block(append(before, node(ir.Return, value))...))
	fn.Flags, fn.Pos = it.usage, f.pos(it.at)
	return fn
}

func (f *function) methodSet(named *types.Named) *ir.Node {
	code := block()
	for method := range named.Methods() {
		if f.items[method] != nil {
			code.Kids = append(code.Kids, &ir.Node{Op: ir.Invoke, S: method.Name()})
			f.refer(f.symbol(method))
		}
	}
	for _, field := range embedded(named) {
		code.Kids = append(code.Kids, &ir.Node{Op: ir.Field, S: field.Name(), T: f.typ(field.Type())})
		f.methods(field.Type())
	}
	if s, ok := named.Underlying().(*types.Struct); ok {
		for field := range s.Fields() {
			f.touchingMethods(field.Type())
		}
	}
	f.grammarMethods(named)
	return code
}

func (p *pkg) initDecl(steps []*item) *ir.Decl {
	d := p.newDecl("init "+p.Pkg.Path(), ir.InitDecl, 0)
	body := block()
	for _, it := range steps {
		step := &ir.Node{Op: ir.Global, S: it.sym}
		if it.fn != nil {
			step = &ir.Node{Op: ir.Call, Kids: []*ir.Node{{Op: ir.FuncRef, S: it.sym}}}
		}
		body.Kids = append(body.Kids, step)
		d.Refs = append(d.Refs, it.sym)
		d.Flags |= it.usage & ir.Touches
	}
	slices.Sort(d.Refs)
	d.SetCode(p.newFunction(nil).finish(nil, nil, body))
	return d
}
