package tool

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

// Refusal is the result of a library's function that makes a result with IsError set.
var Refusal eval.Value = &refusal{}

type refusal struct {
	eval.Host
	_ byte // so that its address is its own
}

// invocation is one evaluation of a handler.
type invocation struct {
	*Tracker
	tool  *model.Tool
	entry logic.Guard
	trace *ir.Trace
	depth int  // of the calls that were under way before it
	sound bool // the schema has no fault that would explain a mismatch
	reads []*read
}

// handle evaluates a tool's handler once, on arguments that record how they are read.
func (k *Tracker) handle(t *model.Tool, dialect Dialect, handler eval.Value, typed *ir.Type, sound bool) {
	serving := k.serving
	k.serving = t
	k.Handle(func() {
		call := &invocation{Tracker: k, tool: t, entry: k.Guard, trace: k.Trace, depth: k.Depth(), sound: sound}
		args := call.arguments("", t.Input)
		var name eval.Value = eval.Lost()
		if t.Name.Known {
			name = eval.String(t.Name.Text)
		}
		request := dialect.Request(name, args)
		var results eval.Value
		unsure := k.OnUnsure
		k.OnUnsure = func() {
			args.Shown = true
			unsure()
		}
		k.Quietly(func() {
			k.Repeatedly(func() {
				k.Wholly(func() {
					results = k.Each(handler, func(handler eval.Value) eval.Value { return call.run(dialect, handler, request, args, typed) })
				})
			})
		})
		k.OnUnsure = unsure
		k.Expose(eval.Exposure{How: eval.Used}, results)
		k.Logic.Concluding(func() {
			success := k.Logic.And(k.Guard, k.failed(results).Not())
			if t.Succeeds = success != logic.False && !k.DoesNothing(handler); typed == nil && t.Registered {
				call.describeResults(results, success)
			}
			call.conclude(success)
		})
	})
	k.serving = serving
}

func (c *invocation) run(dialect Dialect, handler, request eval.Value, args *Arguments, typed *ir.Type) eval.Value {
	if typed != nil {
		results := c.Call(handler, 3, eval.Lost(), request, args.Input(handler, typed.Args[2], c.tool.AnyCase))
		c.Expose(eval.Exposure{How: eval.Used}, eval.Part(results, 1))
		return eval.Tuple{eval.Part(results, 0), eval.Part(results, 2)}
	}
	sig, _ := c.Signature(handler)
	if sig == nil {
		return c.Call(handler, 2, eval.Lost(), request)
	}
	params := make([]eval.Value, len(sig.Args))
	for i, param := range sig.Args {
		if params[i] = eval.Lost(); dialect.IsRequest(param) {
			params[i] = request
		}
	}
	if slices.ContainsFunc(sig.Args, dialect.IsRequest) {
		return c.Call(handler, len(sig.Results), params...)
	}
	return c.Call(c.Call(handler, 1, params...), 2, eval.Lost(), request)
}

// failed returns when a handler's results surely are an error.
func (k *Tracker) failed(results eval.Value) logic.Guard {
	tuple, ok := results.(eval.Tuple)
	if !ok {
		return logic.False
	}
	refused := k.Holds(k.Narrow(tuple[0]), func(v eval.Value) logic.Guard {
		if ptr, ok := v.(*eval.Ptr); ok {
			return k.Truth(k.Field(k.Load(ptr), "IsError", ir.Basic(reflect.Bool)))
		}
		if isNil := k.Equal(v, eval.Nil{}); k.Logic.CutoffOf(isNil) != nil {
			return isNil // it stands for the answer that a limit has hidden
		}
		return logic.Of(v == Refusal)
	})
	return k.Logic.Or(refused, k.Equal(k.Narrow(tuple[len(tuple)-1]), eval.Nil{}).Not())
}

// conclude works out how much the handler needs each argument, given when it succeeds.
func (c *invocation) conclude(success logic.Guard) {
	demanded := map[*key]bool{}
	// A wrapper may look at an argument first, but the read to blame is one that takes it.
	byNeed := func(a, b *read) int { return cmp.Compare(b.Need, a.Need) }
	for _, r := range slices.SortedStableFunc(slices.Values(c.reads), byNeed) {
		var cutoff *limit.Cutoff
		r.Proven, cutoff = c.Logic.Attempt(r.when, c.entry)
		if r.Type == nil || slices.ContainsFunc(r.Uses, func(use model.ArgUse) bool { return !model.Fits(r.Type, use.Accepts) }) {
			c.Missed(cutoff)
		}
		if r.Need != model.Decoded && r.of.Path == "" && !demanded[r.key] && success != logic.False &&
			c.Logic.Implies(success, r.key.present) && c.Logic.Implies(success, r.when) {
			r.Need, demanded[r.key] = model.Demanded, true
		} else if r.refuses && r.when == c.entry && !slices.Contains(r.of.Schema.Get("required").Strings(), r.Name.Text) {
			c.Missed(c.Logic.CutoffOf(success))
		}
	}
	// One of two spellings is read only where the other is absent.
	for _, r := range c.reads {
		r.Fallback = r.Type == nil && r.Need != model.Decoded && c.fallsBack(r, success)
	}
}

// fallsBack reports whether r may be a second spelling of a declared argument. It may if its condition is too large to tell.
func (c *invocation) fallsBack(r *read, success logic.Guard) bool {
	if cutoff := c.Logic.Blurred(r.when); cutoff != nil {
		if r.Need != model.Probed {
			c.Missed(cutoff)
		}
		return true
	}
	return slices.ContainsFunc(c.reads, func(other *read) bool {
		return other.key.schema != nil && (c.onlyWithout(r, other.key, success) || c.onlyWithout(other, r.key, success))
	})
}

// onlyWithout reports whether some call may succeed with the argument k and without r, and take r when only k is left out.
func (c *invocation) onlyWithout(r *read, k *key, success logic.Guard) bool {
	l := c.Logic
	if !l.Support(r.when).Meets(l.Support(k.present)) {
		return false
	}
	spared := l.Restrict(l.And(success, r.when.Not()), k.present)
	return l.Compatible(spared, l.Restrict(l.And(success, r.when), k.present.Not()))
}
