package adapter

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/model"
)

// FewArgs is the number of arguments below which each is tried by itself.
const FewArgs = 8

// Arguments returns the words that are left of a command line once its flags are parsed, for the current root to run on.
// The first index that is out of range for a number of them that is accepted goes into overrun.
func (e *Env) Arguments(accepted *model.Arity, overrun **model.Overrun) (args *eval.List) {
	count := func(n int) model.Guard { return e.Equal(args.Length, eval.Int(n)) }
	args = e.NewList(func(demand eval.Demand) {
		if accepted.Partial || *overrun != nil {
			return
		}
		for n := accepted.Min; n < min(demand.Length, FewArgs) && (n <= accepted.Max || accepted.Max == model.Unlimited); n++ {
			short := e.Logic.And(e.Guard, count(n))
			if short == model.Never || slices.Contains(accepted.Except, n) {
				continue
			}
			// The way here must be no narrower for that number than for one that suffices, or the program has looked at it.
			unchecked := e.Logic.Implies(e.Logic.Restrict(e.Guard, count(demand.Length)), e.Logic.Restrict(e.Guard, count(n)))
			if proven, _ := e.Logic.Attempt(short, e.Given); proven && unchecked && !e.Logic.Hides(count(n)) && !e.Logic.Hides(count(demand.Length)) {
				*overrun = &model.Overrun{Place: model.Place{At: demand.At, Trace: e.Trace}, Needs: demand.Length, Given: n}
				return
			}
		}
	})
	return args
}

// AnyArguments is Arguments where the library accepts any number.
func (e *Env) AnyArguments(overrun **model.Overrun) *eval.List {
	return e.Arguments(new(model.AnyArgs), overrun)
}

// LeftOver is AnyArguments for a program that goes on by itself once it has parsed words with the flags of set.
// It returns nil if the program may know something about them from os.Args. The number of those tells
// nothing, provided that there is a flag to make it up with.
func (e *Env) LeftOver(words eval.Value, set *model.FlagSet, overrun **model.Overrun) *eval.List {
	if _, typed := words.(*eval.Unknown); !typed || e.Rewrites(words) || e.intakes.peeked || len(set.Entries) == 0 || !e.Judges() {
		return nil
	}
	args := e.AnyArguments(overrun)
	args.Value.Watcher, e.intakes.leftOver = dispatch{e, false}, args
	return args
}

// peek tells that the program looks at the words of os.Args by itself.
func (e *Env) peek() {
	if e.intakes.peeked = true; e.intakes.leftOver != nil {
		e.intakes.leftOver.Vague = true
	}
}
