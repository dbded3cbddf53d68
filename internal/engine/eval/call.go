package eval

import (
	"slices"
	"strconv"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
)

// Intrinsic is the model of a function. A nil result stands for unknown ones.
type Intrinsic func(*Call) Value

// Call is one call of an Intrinsic.
type Call struct {
	*Machine
	Args    []Value // the receiver, then the arguments; variadic ones are one slice
	Types   []*ir.Type
	Results int
}

// Split returns f as a function that sees no Choice in the given arguments.
func Split(f Intrinsic, indexes ...int) Intrinsic {
	return func(c *Call) Value {
		for _, i := range indexes {
			if choice, ok := c.Args[i].(*Choice); ok {
				return c.Each(choice, func(v Value) Value {
					one := *c
					one.Args = slices.Clone(c.Args)
					one.Args[i] = v
					for j := range one.Args {
						one.Args[j] = c.Narrow(one.Args[j])
					}
					return one.OrUnknown(Split(f, indexes...)(&one))
				})
			}
		}
		return f(c)
	}
}

// OrUnknown returns result, or unknown results if that is nil.
func (c *Call) OrUnknown(result Value) Value {
	if result != nil {
		return result
	}
	return unknownResults(c.Results, Unknown{cutoff: derived(c.Args...).cutoff})
}

// Free returns results that the user's input or the environment gives.
func (c *Call) Free() Value { return unknownResults(c.Results, Unknown{free: true}) }

// Lost returns results that the evaluator cannot tell.
func (c *Call) Lost() Value { return unknownResults(c.Results, Unknown{}) }

// Derived returns the unknown results of a pure function of the given values.
func (c *Call) Derived(from ...Value) Value { return unknownResults(c.Results, *derived(from...)) }

// Pure is Derived for a function of strings. On one unknown string and constants, it always gives the same result.
func (c *Call) Pure() Value {
	result := c.Derived(c.Args...)
	fresh, single := result.(*Unknown)
	if !single || c.Trace == nil || !c.Trace.Library {
		return result
	}
	var source *Unknown
	key := c.Trace.Callee
	for _, v := range c.Args {
		if text, ok := v.(*Const); ok && !text.Soft {
			key += strconv.Quote(text.Text)
		} else if u, ok := v.(*Unknown); ok && source == nil {
			source, key = u, key+"?"
		} else {
			return result
		}
	}
	if source == nil {
		return result
	}
	if source.parts[key] == nil {
		*source.part(key) = *fresh
	}
	return source.parts[key]
}

func unknownResults(n int, each Unknown) Value {
	if n <= 1 {
		return new(each)
	}
	results := make(Tuple, n)
	for i := range results {
		results[i] = new(each)
	}
	return results
}

// target is what a symbol resolves to: a model, code, or neither.
type target struct {
	intrinsic Intrinsic
	decl      *ir.Decl
	fn        Func // its value, without a receiver or type arguments
}

func (m *Machine) targetOf(fn *Func) *target {
	if fn.target == nil {
		fn.target = m.resolve(fn.Sym)
	}
	return fn.target
}

func (m *Machine) resolve(sym string) *target {
	t := m.targets[sym]
	if t == nil {
		t = new(target)
		t.fn = Func{Sym: sym, target: t}
		path, name := ir.SplitSymbol(sym)
		if lib := m.Libraries[path]; lib != nil {
			t.intrinsic = lib.Func(name)
		}
		if t.intrinsic == nil {
			t.decl = m.Program.Decl(sym)
		}
		if t.intrinsic == nil && t.decl == nil {
			t.intrinsic = m.External(path, name)
		}
		m.targets[sym] = t
	}
	return t
}

func (m *Machine) funcRef(n *ir.Node) Value {
	if n.T == nil && len(n.Kids) == 0 {
		return &m.resolve(n.S).fn
	}
	fn := &Func{Sym: n.S}
	if n.T != nil {
		fn.Types = n.T.Subst(m.frame.types).Args
	}
	if len(n.Kids) > 0 {
		fn.Recv = m.eval(n.Kids[0])
	}
	return fn
}

func (m *Machine) closure(n *ir.Node) Value {
	c := &Closure{decl: m.frame.decl, code: n, types: m.frame.types, captured: make([]*Cell, len(n.Captures()))}
	for i, capture := range n.Captures() {
		c.captured[i] = m.local(capture.Kids[0].N)
		c.captured[i].private = false
	}
	if m.closures != nil {
		*m.closures = append(*m.closures, c)
	}
	return c
}

func (m *Machine) call(n *ir.Node) Value {
	callee := m.eval(n.Kids[0])
	return m.callAt(n, callee, m.evalAll(n.Kids[1:]))
}

func (m *Machine) callAt(n *ir.Node, callee Value, args []Value) Value {
	if m.Guard == logic.False {
		return Lost()
	}
	trace := &ir.Trace{At: m.here(n.Pos), Discarded: n.Has(ir.Discarded), Parent: m.Trace}
	if fn, ok := callee.(*Func); ok {
		trace.Callee, trace.Library = fn.Sym, m.targetOf(fn).intrinsic != nil
	}
	for _, sym := range [...]string{trace.Callee, n.S} {
		if i, ok := m.Passthrough[sym]; ok && i < len(args) {
			return args[i]
		}
	}
	m.Trace = trace
	result := m.Call(callee, int(n.N), args...)
	if fn, ok := callee.(*Func); ok && m.OnCall != nil && m.targetOf(fn).decl == nil {
		if fn.Recv != nil {
			args = append([]Value{fn.Recv}, args...)
		}
		m.OnCall(fn.Sym, args, result)
	}
	if m.Trace = trace.Parent; n.Has(ir.Exits) && m.Guard != logic.False {
		m.Exit(logic.True)
	}
	return result
}

// Call applies the function value fn, which has the given number of results.
func (m *Machine) Call(fn Value, results int, args ...Value) Value {
	switch fn := fn.(type) {
	case *Choice:
		return m.Each(fn, func(fn Value) Value { return m.Call(fn, results, args...) })
	case *Native:
		return m.apply(fn.Run, &Call{m, args, nil, results})
	case *Closure:
		fn.called = true
		return m.enter(callee{fn, fn.decl, fn.code, fn.types, fn.captured}, args, results)
	case *Func:
		if fn.Recv != nil {
			args = append([]Value{fn.Recv}, args...)
		}
		switch t := m.targetOf(fn); {
		case t.intrinsic != nil:
			return m.apply(t.intrinsic, &Call{m, args, fn.Types, results})
		case t.decl != nil:
			return m.enter(callee{fn, t.decl, t.decl.Code(), fn.Types, nil}, args, results)
		}
		for _, arg := range args {
			if u, ok := arg.(*Unknown); ok && u.Watcher != nil {
				u.Watcher.Passed(fn.Sym)
			}
		}
	case *Unknown:
		m.expose(Exposure{How: Escaped, Cutoff: fn.cutoff}, args...)
		return unknownResults(results, Unknown{free: fn.free, cutoff: fn.cutoff})
	}
	m.Escape(args...)
	return unknownResults(results, Unknown{cutoff: derived(args...).cutoff})
}

// apply calls the model of a function.
func (m *Machine) apply(model Intrinsic, c *Call) Value {
	unsettled := len(m.unsettled)
	result := c.OrUnknown(model(c))
	m.settle(unsettled)
	if text, ok := result.(*Const); ok && text.Computed {
		return m.bounded(text)
	}
	return result
}

// runInitialiser runs the code of a variable or of a step of initialisation, as a root.
func (m *Machine) runInitialiser(d *ir.Decl) (result Value) {
	m.asRoot(func() {
		m.declaring, m.initialising = true, true
		result = m.run(callee{decl: d, code: d.Code()}, nil, d.Kind == ir.InitDecl || d.Has(ir.Touches|ir.Registers))
	})
	return result
}

func (m *Machine) run(c callee, args []Value, relevant bool) Value {
	decl, code, captured := c.decl, c.code, c.captured
	caller, entry, declaring, inspecting, serving := m.frame, m.Guard, m.declaring, m.inspecting, m.serving
	m.serving = serving || code.Has(ir.Serves)
	outer, start := m.allow(c, relevant)
	if code.Has(ir.Uses | ir.Declares) {
		m.declaring, m.inspecting = code.Has(ir.Declares), onlyInspects(decl)
	}
	if _, declared := c.fn.(*Func); declared && code.Has(ir.Touches) {
		m.reached[decl] = true
	}
	f := &frame{
		caller: caller, decl: decl, code: code, types: c.types, args: args, slots: make([]*Cell, code.N),
		depth: caller.depth + 1, began: m.used() - m.nested, entry: entry, live: entry,
	}
	m.frame = f
	for i, capture := range code.Captures() {
		f.slots[capture.N] = captured[i]
	}
	for i, param := range code.Params() {
		if i < len(args) {
			m.define(param.N, args[i])
		}
	}
	for _, result := range code.Results() {
		m.define(result.N, Zero(m.subst(result.T)))
	}
	live := m.live
	m.exec(code.Body())
	if len(f.jumps) > 0 { // a goto that leads back: those paths return some time later
		f.returns = append(f.returns, Alt{f.live, Lost()})
	}
	if m.live == live {
		m.Guard = entry
	} else {
		survivors := m.Guard
		for _, alt := range f.returns {
			survivors = m.Logic.Merge(survivors, alt.When, entry)
		}
		ended := m.Logic.Check(survivors.Not(), entry)
		m.Guard = m.Logic.And(entry, ended.Not())
		caller.live = m.Logic.And(caller.live, m.Logic.And(entry, ended).Not())
	}
	m.runDeferred(f)
	m.frame, m.declaring, m.inspecting, m.serving = caller, declaring, inspecting, serving
	m.endAllowance(relevant, outer, start)
	result := m.simplify(m.Join(f.returns...), entry)
	if result == nil {
		return Lost()
	}
	if text := defaultProse(result, args); text != nil && !relevant {
		return text
	}
	if m.OnGroup != nil && code.Has(ir.Touches) {
		m.OnGroup(decl, result)
	}
	return result
}

// declOf returns the declaration that holds the code of the function value fn, or nil.
func (m *Machine) declOf(fn Value) *ir.Decl {
	switch fn := fn.(type) {
	case *Closure:
		return fn.decl
	case *Func:
		return m.targetOf(fn).decl
	}
	return nil
}

// Signature returns the type of the function value fn and whether its code touches a library.
func (m *Machine) Signature(fn Value) (sig *ir.Type, touches bool) {
	switch fn := fn.(type) {
	case *Closure:
		return fn.code.T.Subst(fn.types), fn.code.Has(ir.Touches)
	case *Func:
		if d := m.targetOf(fn).decl; d != nil {
			return d.Code().T.Subst(fn.Types), d.Has(ir.Touches)
		}
	}
	return nil, false
}

// Code returns where the function literal fn is written, or nowhere for other values.
func Code(fn Value) ir.Loc {
	if c, ok := fn.(*Closure); ok {
		return ir.Loc{Decl: c.decl, Pos: c.code.Pos}
	}
	return ir.Loc{}
}
