package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
)

// target is a statement that break, and for a loop continue, can leave.
type target struct {
	name       string
	exit, next int32 // labels; next is 0 outside loops
}

func label(id int32) *ir.Node { return &ir.Node{Op: ir.Label, N: id} }

func (f *function) newLabel() int32 {
	f.jumps++
	return f.jumps
}

func (f *function) namedLabel(name string) int32 {
	if f.labels == nil {
		f.labels = map[string]int32{}
	}
	if f.labels[name] == 0 {
		f.labels[name] = f.newLabel()
	}
	return f.labels[name]
}

func (f *function) branch(s *ast.BranchStmt) *ir.Node {
	if s.Tok == token.GOTO {
		return &ir.Node{Op: ir.Jump, N: f.namedLabel(s.Label.Name)}
	}
	for _, t := range slices.Backward(f.targets) {
		switch {
		case s.Label != nil && s.Label.Name != t.name:
		case s.Tok == token.BREAK:
			return &ir.Node{Op: ir.Jump, N: t.exit}
		case s.Tok == token.CONTINUE && t.next != 0:
			return &ir.Node{Op: ir.Jump, N: t.next}
		}
	}
	return nil
}

// leavable lowers a statement that break can leave.
func (f *function) leavable(t target, lower func() *ir.Node) *ir.Node {
	t.exit = f.newLabel()
	f.targets = append(f.targets, t)
	n := lower()
	f.targets = f.targets[:len(f.targets)-1]
	return block(n, label(t.exit))
}

// loop completes a Loop or Range with its body and the outer variables that it assigns.
func (f *function) loop(name string, body *ast.BlockStmt, head func() *ir.Node) *ir.Node {
	next, outer, first := f.newLabel(), f.size, len(f.assigned)
	return f.leavable(target{name: name, next: next}, func() *ir.Node {
		n := head()
		code := f.block(body.List)
		code.Kids = append(code.Kids, label(next))
		assigned := block()
		for _, slot := range slices.Compact(slices.Sorted(slices.Values(f.assigned[first:]))) {
			if slot < outer || slices.ContainsFunc(f.captures, func(c *ir.Node) bool { return c.N == slot }) {
				assigned.Kids = append(assigned.Kids, &ir.Node{Op: ir.Local, N: slot})
			}
		}
		n.Kids = append([]*ir.Node{assigned, code}, n.Kids...)
		return n
	})
}

func (f *function) forLoop(s *ast.ForStmt, name string) *ir.Node {
	return f.loop(name, s.Body, func() *ir.Node {
		cond, post := f.optional(s.Cond), f.simple(s.Post)
		if init, ok := s.Init.(*ast.AssignStmt); ok && init.Tok == token.DEFINE {
			for _, lhs := range init.Lhs { // each turn has variables of its own
				if v, ok := f.Info.Defs[lhs.(*ast.Ident)].(*types.Var); ok && v.Name() != "_" {
					post = block(set(defining(f.local(v)), f.local(v)), after(post, block()))
				}
			}
		}
		return node(ir.Loop, cond, post)
	})
}

func (f *function) rangeLoop(s *ast.RangeStmt, name string) *ir.Node {
	operand := f.expr(s.X)
	return f.loop(name, s.Body, func() *ir.Node {
		n := node(ir.Range, operand, nil, nil)
		for i, e := range []ast.Expr{s.Key, s.Value} {
			if e != nil {
				n.Kids[1+i] = f.place(e)
			}
		}
		n.Pos = f.pos(s.X.Pos())
		switch kind := kindOf(core(f.Info.TypeOf(s.X))); {
		case kind == reflect.Func:
			n.Flags = ir.Yields
		case isInteger(kind):
			n.Flags = ir.Counted
		}
		return n
	})
}

// chain turns clauses into nested Ifs. lower gives a clause's test, or nil for the default, and its body.
func chain(clauses []ast.Stmt, lower func(i int) (test, body *ir.Node)) *ir.Node {
	var tests, bodies []*ir.Node
	rest := block()
	for i := range clauses {
		if test, body := lower(i); test == nil {
			rest = body
		} else {
			tests, bodies = append(tests, test), append(bodies, body)
		}
	}
	for i, test := range slices.Backward(tests) {
		rest = branchOn(test, bodies[i], rest)
	}
	return rest
}

func either(a, b *ir.Node) *ir.Node {
	if a == nil {
		return b
	}
	return &ir.Node{Op: ir.Binary, N: int32(token.LOR), Kids: []*ir.Node{a, b}}
}

func (f *function) valueSwitch(s *ast.SwitchStmt, name string) *ir.Node {
	var before, tag *ir.Node
	if s.Tag != nil {
		tag = f.temporary()
		before = set(defining(tag), f.expr(s.Tag))
	}
	clauses := s.Body.List
	return after(before, f.leavable(target{name: name}, func() *ir.Node {
		return chain(clauses, func(i int) (test, body *ir.Node) {
			for _, e := range clauses[i].(*ast.CaseClause).List {
				match := f.expr(e)
				if tag != nil {
					match = f.binary(token.EQL, tag, match, f.Info.TypeOf(s.Tag), f.Info.TypeOf(e))
				}
				test = either(test, match)
			}
			var list []ast.Stmt
			for _, clause := range clauses[i:] {
				list = append(list, clause.(*ast.CaseClause).Body...)
				if len(list) == 0 || !fallsThrough(list[len(list)-1]) {
					break
				}
				list = list[:len(list)-1]
			}
			return test, f.arm(list)
		})
	}))
}

func fallsThrough(s ast.Stmt) bool {
	branch, ok := s.(*ast.BranchStmt)
	return ok && branch.Tok == token.FALLTHROUGH
}

func (f *function) typeSwitch(s *ast.TypeSwitchStmt, name string) *ir.Node {
	var guard ast.Expr
	switch a := s.Assign.(type) {
	case *ast.AssignStmt:
		guard = a.Rhs[0]
	case *ast.ExprStmt:
		guard = a.X
	}
	operand := f.temporary()
	before := set(defining(operand), f.expr(ast.Unparen(guard).(*ast.TypeAssertExpr).X))
	return block(before, f.leavable(target{name: name}, func() *ir.Node {
		return chain(s.Body.List, func(i int) (test, body *ir.Node) {
			clause := s.Body.List[i].(*ast.CaseClause)
			narrowed := operand
			for _, e := range clause.List {
				if f.Info.Types[e].IsNil() {
					test = either(test, f.binary(token.EQL, operand, f.expr(e), nil, nil))
					continue
				}
				value, ok := f.temporary(), f.temporary()
				assert := f.assert(operand, f.Info.TypeOf(e), e.Pos())
				assert.Flags |= ir.CommaOK
				test = either(test, node(ir.Seq, assign([]*ir.Node{defining(value), defining(ok)}, assert), ok))
				if len(clause.List) == 1 {
					narrowed = value
				}
			}
			var bind *ir.Node
			if v, ok := f.Info.Implicits[clause].(*types.Var); ok {
				bind = set(f.declare(v), narrowed)
			}
			return test, after(bind, f.arm(clause.Body))
		})
	}))
}

func (f *function) selection(s *ast.SelectStmt, name string) *ir.Node {
	return f.leavable(target{name: name}, func() *ir.Node {
		return chain(s.Body.List, func(i int) (test, body *ir.Node) {
			clause := s.Body.List[i].(*ast.CommClause)
			if i < len(s.Body.List)-1 {
				test = unknown()
			}
			return test, after(f.simple(clause.Comm), f.arm(clause.Body))
		})
	})
}
