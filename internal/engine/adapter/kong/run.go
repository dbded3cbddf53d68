package kong

import (
	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
)

// hooks are the methods that kong calls on the parts of a grammar while it parses.
var hooks = []string{"BeforeReset", "BeforeResolve", "BeforeApply", "AfterApply"}

// handle returns a parser or a context, as the program sees it.
func (g *grammar) handle(typeName string) eval.Value {
	return eval.Permanent(&eval.Struct{Type: adapter.StructType(library.Kong, typeName), Rest: eval.Lost(), Tag: g})
}

// grammars calls f with the grammar of each parser or context that v may point to.
func (l *Library) grammars(v eval.Value, f func(*grammar) eval.Value) eval.Value {
	return l.Each(l.Load(v), func(v eval.Value) eval.Value {
		if s, ok := v.(*eval.Struct); ok {
			if g, ok := s.Tag.(*grammar); ok {
				return f(g)
			}
		}
		return eval.Lost()
	})
}

// parse runs the hooks, and returns the context.
func (g *grammar) parse() eval.Value {
	if !g.parsed {
		g.parsed = true
		g.call(hooks...)
	}
	return g.handle("Context")
}

// run runs every command, each as if it were the one that the user typed.
func (g *grammar) run() {
	if !g.ran {
		g.ran = true
		g.call("Run", "AfterRun")
	}
}

// call runs those of the named methods, on every type of the grammar, that can declare anything.
// kong finds their arguments among what the program has bound, which has escaped, so they are not known.
func (g *grammar) call(methods ...string) {
	for _, t := range g.receivers {
		for _, name := range methods {
			method := g.Method(&eval.Box{Type: ir.PointerTo(t), Value: g.NewPtr(eval.Lost())}, name)
			sig, touches := g.Signature(method)
			if !touches {
				continue
			}
			args := make([]eval.Value, len(sig.Args))
			for i := range args {
				args[i] = eval.Lost()
			}
			g.Handle(func() { g.Call(method, len(sig.Results), args...) })
		}
	}
}

// receives notes that kong may call methods of t.
func (g *grammar) receives(t *ir.Type) {
	if t = t.Base(); t.Name != "" && !g.received[t.Name] {
		g.received[t.Name], g.receivers = true, append(g.receivers, t)
	}
}
