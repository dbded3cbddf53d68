// Package op models opvet's own library: op, opmcp and opcobra.
//
// It reads declarations into the same plain data that a running program holds, and hands that to the
// packages under internal/opspec, which the library itself is built on. What they answer is recorded in the
// model, where the rules find it. So the linter and the library cannot disagree about a schema or a flag.
package op

import (
	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/cobra"
	"github.com/opvet/opvet/internal/engine/adapter/tool"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

type lib struct {
	*tool.Tracker
	cobra *cobra.Library
	// placeholders are the commands that exist only because a projection's path goes through them.
	placeholders map[*model.Command]bool
	mounts       map[string][]*model.Mount // by the operation's name
}

// Install adds the models to an evaluation.
func Install(tools *tool.Tracker, commands *cobra.Library) {
	l := &lib{tools, commands, map[*model.Command]bool{}, map[string][]*model.Mount{}}
	free := (*eval.Call).Free
	l.Libraries[library.Op] = adapter.Funcs{
		"New": l.newOperation,
		"CLI": eval.Split(l.newProjection, 0),

		"Op.Spec":     method(func(o *operation, _ *eval.Call) eval.Value { return o.spec }),
		"Op.Schemas":  method((*operation).schemas),
		"Op.CallJSON": method((*operation).callJSON),
		"Op.Call": method(func(o *operation, _ *eval.Call) eval.Value {
			o.Claimed = true
			return nil
		}),
		"Op.Defaults":        (*eval.Call).Lost,
		"Projection.Op":      method(func(p *projection, _ *eval.Call) eval.Value { return p.of }),
		"Projection.Command": method(func(p *projection, _ *eval.Call) eval.Value { return p.command }),

		"Emit": free, "InvocationOf": free, "ErrorOf": free, "Error.Error": free, "Error.Is": free,
	}
	l.Libraries[library.OpMCP] = adapter.Funcs{"Add": eval.Split(l.serve, 1)}
	l.Libraries[library.OpCobra] = adapter.Funcs{"Mount": eval.Split(l.mount, 1), "ExitCode": free}
}

// method models a method whose receiver is a T. Its arguments reach code that is not followed.
func method[T eval.Value](f func(T, *eval.Call) eval.Value) eval.Intrinsic {
	return eval.Split(func(c *eval.Call) eval.Value {
		c.Escape(c.Args[1:]...)
		if receiver, ok := c.Args[0].(T); ok {
			return f(receiver, c)
		}
		return c.Lost()
	}, 0)
}

// closed reports whether the current code has all its inputs. A function that is evaluated for its
// own sake has unknown arguments, which its callers may well know.
func (l *lib) closed() bool {
	if l.InProgram || l.Given == logic.True {
		return true
	}
	outermost := l.Trace
	for outermost.Parent != nil && outermost.Parent.At.Decl != nil {
		outermost = outermost.Parent
	}
	d := outermost.At.Decl
	return d != nil && d.Kind == ir.FuncDecl && len(d.Code().Params()) == 0
}

// claim records an exposure, unless it only says that a variable may be assigned.
func claim(c *model.Claim, how eval.Exposure) {
	if how.How != eval.Modified {
		adapter.Claim(c, how)
	}
}
