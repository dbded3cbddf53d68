package eval

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
)

// A scope is a function that a Reading goes through, with what is known of its variables.
type scope struct {
	*Reading
	code  *ir.Node
	slots []Value
	// returned is not nil if the caller is known. It gets the results, which then count as no read.
	returned map[int]Value
}

func (r *Reading) newScope(code *ir.Node) *scope {
	return &scope{Reading: r, code: code, slots: make([]Value, code.N)}
}

// value returns what the expression n is, without reading it, or reads its operands and returns nil.
func (s *scope) value(n *ir.Node) Value {
	switch n.Op {
	case ir.Local:
		return s.slots[n.N]
	case ir.Field:
		return s.field(s.value(n.Kids[0]), n.S)
	case ir.Deref:
		return s.deref(s.value(n.Kids[0]))
	case ir.Addr:
		return s.pointerTo(s.value(n.Kids[0]))
	case ir.StructLit:
		return s.wrapper(n)
	}
	s.node(n)
	return nil
}

// wrapper returns what is worth following of the struct literal n, or nil, and reads the rest.
func (s *scope) wrapper(n *ir.Node) Value {
	var fields []Field
	for _, entry := range n.Kids {
		if v := s.value(entry.Kids[0]); structured(v) && s.watches(v) {
			fields = append(fields, Field{Name: entry.S, Value: v})
		} else {
			s.useNamed(v)
		}
	}
	if fields == nil {
		return nil
	}
	return &Struct{Type: n.T, Fields: fields}
}

func (s *scope) node(n *ir.Node) {
	if n == nil {
		return
	}
	switch n.Op {
	case ir.Local, ir.Field, ir.Deref, ir.Addr:
		s.useNamed(s.value(n))
	case ir.Func:
		inner := s.newScope(n)
		for _, capture := range n.Captures() {
			inner.slots[capture.N] = s.slots[capture.Kids[0].N]
		}
		inner.node(n.Body())
	case ir.FuncRef:
		s.call(n, nil)
	case ir.Call:
		s.call(n.Kids[0], n.Kids[1:])
	case ir.Assign:
		targets, sources := n.Kids[:n.N], n.Kids[n.N:]
		values := make([]Value, max(len(targets), len(sources)))
		for i, source := range sources {
			values[i] = s.value(source)
		}
		for i, target := range targets {
			s.assign(target, values[i])
		}
	case ir.Return:
		s.leave(n.Kids)
	case ir.Binary:
		for i, operand := range n.Kids {
			v := s.value(operand)
			if _, isPointer := v.(*Ptr); !isPointer || n.Kids[1-i].Op != ir.Zero { // a test for nil reads nothing
				s.useNamed(v)
			}
		}
	default:
		for _, kid := range n.Kids {
			s.node(kid)
		}
	}
}

func (s *scope) call(callee *ir.Node, args []*ir.Node) {
	var fn Value
	switch {
	case callee.Op == ir.FuncRef:
		fn, args = &Func{Sym: callee.S}, slices.Concat(callee.Kids, args)
	case callee.Op == ir.Local && !callee.Has(ir.Reassigned):
		fn = s.slots[callee.N]
		s.Use(fn)
	default:
		s.node(callee)
	}
	for i, arg := range args {
		if v := s.value(arg); fn != (Nil{}) {
			s.Pass(fn, i, v)
		}
	}
}

func (s *scope) assign(target *ir.Node, v Value) {
	if target != nil && target.Op == ir.Local && target.Has(ir.Define) && s.watches(v) {
		s.slots[target.N] = v
		return
	}
	s.useNamed(v)
	if target == nil || target.Has(ir.Define) {
		return
	}
	old := s.value(target)
	if s.store(old); target.Op == ir.Local && !s.watches(old) { // it may be a function, and is another from here on
		s.Use(old)
		s.slots[target.N] = nil
	}
}

func (s *scope) leave(results []*ir.Node) {
	if len(results) == 0 {
		results = s.code.Results()
	}
	for i, result := range results {
		if v := s.value(result); s.returned != nil {
			s.returned[i] = anyOf(s.returned[i], v)
		} else {
			s.useNamed(v)
		}
	}
}

// Depth is the number of calls under way.
func (m *Machine) Depth() int { return m.frame.depth }

// Rest goes through all that the functions under way have yet to do, down to those at depth.
func (r *Reading) Rest(depth int) {
	calls := map[ir.Loc]bool{}
	for trace := r.m.Trace; trace != nil; trace = trace.Parent {
		calls[trace.At] = true
	}
	var results map[int]Value
	for f := r.m.frame; f.depth > depth; f = f.caller {
		s := r.newScope(f.code)
		s.returned = map[int]Value{}
		for i, cell := range f.slots {
			if cell != nil {
				s.slots[i] = cell.value
			}
		}
		rest := rest{s, results, func(n *ir.Node) bool { return n.Op == ir.Call && calls[ir.Loc{Decl: f.decl, Pos: n.Pos}] }}
		if !rest.after(f.code.Body()) {
			s.node(f.code.Body())
		}
		r.useAll(results)
		results = s.returned
	}
	r.useAll(results)
}

func (r *Reading) useAll(values map[int]Value) {
	for _, v := range values {
		r.Use(v)
	}
}

// rest is a function that waits for a call to return.
type rest struct {
	*scope
	results map[int]Value // of that call, until a variable has them
	isCall  func(*ir.Node) bool
}

// after reports whether n holds the call, and if so goes through the part of n that runs afterwards.
func (s rest) after(n *ir.Node) bool {
	switch {
	case n == nil || n.Op == ir.Func:
		return false
	case s.isCall(n):
		return true
	case n.Op == ir.Defer:
		s.node(n)
	case n.Op == ir.Assign && s.isCall(n.Kids[n.N]) && len(n.Kids) == int(n.N)+1:
		for i, target := range n.Kids[:n.N] {
			s.assign(target, s.results[i])
			delete(s.results, i)
		}
		return true
	}
	i := slices.IndexFunc(n.Kids, s.after)
	switch {
	case i < 0:
		return false
	case n.Op == ir.Loop || n.Op == ir.Range:
		s.node(n)
	case n.Op == ir.If && i > 0:
	default:
		for j, kid := range n.Kids {
			if j > i || j < i && n.Op != ir.Block {
				s.node(kid)
			}
		}
	}
	return true
}
