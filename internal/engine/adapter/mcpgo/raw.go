package mcpgo

import (
	"reflect"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/tool"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

// rawArguments is Params.Arguments as the library hands it over: a map in an interface, which is nil if the call has no arguments.
// In old releases it is the map itself.
type rawArguments struct {
	*tool.Arguments
	env *adapter.Env
	// tested is set once the handler has asked what it holds.
	tested bool
}

// Equal implements eval.Comparer. A handler is evaluated as if it had arguments.
func (a *rawArguments) Equal(eval.Value, bool) logic.Guard {
	a.tested = true
	return logic.False
}

// Assert implements eval.Asserter.
func (a *rawArguments) Assert(t *ir.Type, checked bool, at ir.Loc) (eval.Value, logic.Guard) {
	e := a.env
	if !checked && !a.tested && !a.Escaped && len(a.Reads) == 0 && e.Logic.Assures(e.Given, e.Guard) {
		a.Asserted = &model.Place{At: at, Trace: e.Trace}
	}
	switch a.tested = true; {
	case t.Identical(adapter.ObjectType):
		return a.Arguments, logic.True
	case t.IsAny():
		return a, logic.True
	case t.Known() && t.Kind != reflect.Interface:
		return eval.Zero(t), logic.False
	}
	e.Escape(a)
	return eval.Lost(), e.Logic.Atom(logic.Lost)
}

// argumentsOf returns the arguments that v holds, if it is a request's.
func argumentsOf(v eval.Value) (*tool.Arguments, bool) {
	if raw, ok := v.(*rawArguments); ok {
		return raw.Arguments, true
	}
	args, ok := eval.Unbox(v).(*tool.Arguments)
	return args, ok
}
