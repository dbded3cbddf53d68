package eval

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/limit"
)

// A Reading finds the unknown values that some code may read, such as those which Bind has put in variables.
//
// Evaluation cannot tell that, since it skips the program's real work. A Reading goes through all of the code,
// whatever its conditions, and changes nothing. It follows fields, pointers and calls of known functions.
// To do anything else with a value is to read all that can be reached from it.
type Reading struct {
	m              *Machine
	base           *Reading // what it has read is not looked at again
	used           map[Value]bool
	stored, parted map[*Unknown]bool
	named          map[*Unknown]bool // see Names
	walked         map[walk]bool
	pointers       map[Value]*Ptr
	ran            map[string]bool // by ir.HookName
}

// A walk is one pass through a function, for what it captures or for one of its arguments.
type walk struct {
	closure *Closure
	code    *ir.Node
	param   int
	arg     Value
}

// NewReading returns a reading of no code. It includes base, which may be nil.
func (m *Machine) NewReading(base *Reading) *Reading {
	return &Reading{
		m: m, base: base, used: map[Value]bool{}, stored: map[*Unknown]bool{}, parted: map[*Unknown]bool{},
		named: map[*Unknown]bool{}, walked: map[walk]bool{}, pointers: map[Value]*Ptr{}, ran: map[string]bool{},
	}
}

// Share tells that code which is not seen may read values at any time. Exposures before parsing do so by themselves.
func (m *Machine) Share(values ...Value) {
	if !m.Program.Main {
		return
	}
	for _, v := range values {
		if leadsOn(v) {
			m.shared = append(m.shared, v)
		}
	}
}

// SharingFor runs f, and then forgets what that has shared.
func (m *Machine) SharingFor(f func()) {
	n := len(m.shared)
	f()
	m.shared = m.shared[:n]
}

func leadsOn(v Value) bool {
	switch v.(type) {
	case nil, *Const, Bool, Nil:
		return false
	}
	return true
}

// Bound returns the value that Bind has put where p points, or nil if that is no longer there, or never was.
func (m *Machine) Bound(p Value) *Unknown {
	if ptr, ok := Unbox(p).(*Ptr); ok && !ptr.Cell.foreign {
		if u, ok := m.Load(ptr).(*Unknown); ok && u.sticky {
			return u
		}
	}
	return nil
}

// Reads reports whether the code may read u, or with a path the field of u that it names. See Part.
func (r *Reading) Reads(u *Unknown, path ...string) bool {
	for _, name := range path {
		if r.has(u) {
			return true
		}
		if u = u.parts[name]; u == nil {
			return false
		}
	}
	return r.has(u) || len(path) > 0 && r.parted[u]
}

// Names reports whether the code surely has an expression that reads u, as opposed to something that leads to it.
func (r *Reading) Names(u *Unknown) bool { return r.named[u] }

// useNamed is Use for the value of an expression.
func (r *Reading) useNamed(v Value) {
	if u, ok := v.(*Unknown); ok {
		r.named[u] = true
	}
	r.Use(v)
}

// Stores reports whether the code may assign to the variable that holds u.
func (r *Reading) Stores(u *Unknown) bool { return r.stored[u] || r.base != nil && r.base.Stores(u) }

// Part tells the reading to keep the fields of the unknown struct u apart.
func (r *Reading) Part(u *Unknown) { r.parted[u] = true }

func (r *Reading) has(v Value) bool { return r.used[v] || r.base != nil && r.base.has(v) }

// Use reads all that can be reached from values, and goes through the functions among that.
// It stops at a library's values: what is done with those, their adapters are told.
func (r *Reading) Use(values ...Value) {
	for _, v := range values {
		if tuple, ok := v.(Tuple); ok {
			r.Use(tuple...)
		} else if leadsOn(v) && !r.has(v) {
			r.used[v] = true
			r.useParts(v)
		}
	}
}

func (r *Reading) useParts(v Value) {
	switch v := v.(type) {
	case *Ptr:
		r.Use(r.deref(v))
	case *Box:
		r.Use(v.Value)
	case *Choice:
		for _, alt := range v.Alts {
			r.Use(alt.Value)
		}
	case *Struct:
		for i := 0; v.Tag == nil && i < len(v.Fields); i++ {
			r.Use(v.Fields[i].Value)
		}
	case *Slice:
		for _, it := range v.items {
			r.Use(it.cell.value)
		}
	case *Map:
		for _, e := range v.entries {
			r.Use(e.cell.value)
		}
		for _, a := range v.attachments {
			r.Use(a.key, a.cell.value)
		}
	case *Native:
		r.Use(v.Holds...)
	case *Closure:
		r.ran[ir.HookName(v.decl, v.code)] = true
		r.walk(walk{closure: v, code: v.code})
	case *Func:
		r.ran[v.Sym] = true
		r.Pass(&Func{Sym: v.Sym}, 0, v.Recv)
	}
}

// Pass reads what the function fn reads of its argument arg, which is at index param.
func (r *Reading) Pass(fn Value, param int, arg Value) {
	w := walk{param: param, arg: arg}
	switch fn := fn.(type) {
	case *Closure:
		w.closure, w.code = fn, fn.code
	case *Func:
		if fn.Recv != nil {
			w.param++
		}
		if !r.watches(arg) {
			break
		}
		if d := r.m.resolve(fn.Sym).decl; d != nil && !d.Has(ir.Varies) {
			w.code = d.Code()
		}
	}
	if w.code == nil || w.param >= len(w.code.Params()) || !r.watches(arg) {
		r.useNamed(arg)
	} else {
		r.walk(w)
	}
}

// watches reports whether v is close to a value that is yet to be read. Any other is not worth following.
func (r *Reading) watches(v Value) bool {
	_, isTuple := v.(Tuple)
	return leadsOn(v) && !isTuple && !r.has(v) && holds(v, limit.Wrapping.Value, func(v Value) bool {
		u, ok := v.(*Unknown)
		return ok && (u.sticky || r.parted[u]) && !r.has(u)
	})
}

func (r *Reading) walk(w walk) {
	if r.walked[w] {
		return
	}
	if len(r.walked) > limit.Size.Value { // a recursion that wraps its argument anew at each level
		r.Use(w.arg)
		return
	}
	r.walked[w] = true
	s := r.newScope(w.code)
	for i, capture := range w.code.Captures() {
		s.slots[capture.N] = w.closure.captured[i].value
	}
	if w.arg != nil {
		s.slots[w.code.Params()[w.param].N] = w.arg
	}
	s.node(w.code.Body())
}

// Shared reads all that has been shared so far.
func (r *Reading) Shared() { r.Use(r.m.shared...) }

// Variables reads what the program may read of its package-level variables, given the hooks that the
// reading has gone through. Where their packages have not listed that, it is all of them.
func (r *Reading) Variables() {
	for before := -1; before != len(r.ran); {
		before = len(r.ran)
		for _, g := range r.m.declared {
			uses, listed := g.decl.Code().Uses()
			if !listed {
				r.Use(g.cell.value)
			}
			for _, use := range uses {
				if len(use.Kids) == 0 || slices.ContainsFunc(use.Kids, func(hook *ir.Node) bool { return r.ran[hook.S] }) {
					r.useVariable(g.cell.value, use)
				}
			}
		}
	}
}

func (r *Reading) useVariable(v Value, use *ir.Node) {
	for name := range use.Path() {
		v = r.field(v, name)
	}
	if use.Has(ir.Define) {
		r.store(v)
	} else {
		r.useNamed(v)
	}
}

func (r *Reading) store(v Value) {
	if u, ok := v.(*Unknown); ok {
		r.stored[u] = true
	}
}

func (r *Reading) deref(v Value) Value {
	switch v := v.(type) {
	case *Ptr:
		target := v.Cell.value
		for _, name := range v.Path {
			target = r.field(target, name)
		}
		return target
	case *Choice:
		return mapChoice(v, r.deref)
	}
	return v
}

// field returns a field of v, or of what it points to. It is nil if nothing is known of it.
func (r *Reading) field(v Value, name string) Value {
	switch v := v.(type) {
	case *Struct:
		if f := v.Field(name); f != nil {
			return f.Value
		}
		if v.Rest != nil {
			return r.field(v.Rest, name)
		}
	case *Ptr:
		return r.field(r.deref(v), name)
	case *Choice:
		return mapChoice(v, func(v Value) Value { return r.field(v, name) })
	case *Unknown:
		if r.parted[v] {
			r.parted[v.part(name)] = true
			return v.part(name)
		}
		r.Use(v)
	}
	return nil
}

// mapChoice returns what f makes of any of the alternatives. A reading takes no notice of guards.
func mapChoice(c *Choice, f func(Value) Value) (out Value) {
	for _, alt := range c.Alts {
		out = anyOf(out, f(alt.Value))
	}
	return out
}

func anyOf(a, b Value) Value {
	switch {
	case !leadsOn(a):
		return b
	case !leadsOn(b) || same(a, b):
		return a
	}
	return &Choice{[]Alt{{Value: a}, {Value: b}}}
}

// pointerTo returns a pointer to v: the same one each time, so that a recursion ends.
func (r *Reading) pointerTo(v Value) Value {
	if _, isTuple := v.(Tuple); isTuple || !leadsOn(v) {
		return v
	}
	if r.pointers[v] == nil {
		r.pointers[v] = Permanent(v)
	}
	return r.pointers[v]
}

// Fresh reports whether p points into a variable that the code given to Repeatedly has made.
func (m *Machine) Fresh(p Value) bool {
	ptr, ok := p.(*Ptr)
	return ok && !ptr.Cell.foreign && m.repeatedSince > 0 && ptr.Cell.made >= m.repeatedSince
}
