package kong

import (
	"reflect"
	"slices"
	"strings"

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

// reveal names what gives a program the values of flags, or the structs of the grammar, in ways that are not followed.
var reveal = strings.Fields(`.Target .Flag .Set .Active FlagValue Value Empty Call BindToProvider BindSingletonProvider
	WithBeforeReset WithBeforeResolve WithBeforeApply WithAfterApply`)

// parse parses words, which are nil for the user's, and returns the context.
func (g *grammar) parse(words eval.Value) eval.Value {
	for _, c := range g.root.All() {
		if !c.Parsed() && g.Judges() {
			c.listHooks(g)
		}
	}
	g.root.Parse(words, reveal...)
	g.runHooks()
	return g.handle("Context")
}

// listHooks lists the methods that kong may call for the command. It hands them the structs of the commands that were typed.
func (c *command) listHooks(g *grammar) {
	for _, p := range c.parts {
		for _, method := range p.Methods(slices.Concat(hooks, []string{"Run", "AfterRun", "Validate", "Help", "Provide*"})...) {
			c.Hook(method, nil)
			sig, _ := g.Signature(method)
			for i := 0; sig != nil && i < len(sig.Args); i++ {
				for above := c.Node; above != nil; above = above.Above {
					for _, bound := range above.Self.parts {
						if bound.Type.Identical(sig.Args[i].Base()) {
							c.Hands(method, i, bound.Ptr)
						}
					}
				}
			}
			if sig == nil && p.Type.Kind == reflect.Struct && !g.Modelled(p.Type.PkgPath()) && g.HasMethod(p.Type, "Run", false) {
				c.Hook(g.root.parts[0].Ptr, nil) // nor is it known what that takes
			}
		}
	}
}

func (g *grammar) runHooks() {
	if !g.hooked {
		g.hooked = true
		g.call(hooks...)
	}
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

// receives notes that kong may call methods of p for c, unless that is nil.
func (g *grammar) receives(c *command, p part) {
	if c != nil && (p.Type.Base().Name != "" || p.Type.Kind == reflect.Struct) {
		c.parts = append(c.parts, p)
	}
	if t := p.Type.Base(); t.Name != "" && !g.received[t.Name] {
		g.received[t.Name], g.receivers = true, append(g.receivers, t)
	}
}
