package cobra

import (
	"slices"
	"sort"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/model"
)

// arity finds out which arguments the command accepts, by trying its validator.
func (c *Command) arity() model.Arity {
	l, validator := c.lib, c.field("Args")
	arity := model.AnyArgs
	if validator == (eval.Nil{}) {
		// Find takes an argument of a root for a subcommand that does not exist.
		if c.Executed && len(c.Children) > 0 && l.On(c.field("TraverseChildren")) == model.No {
			arity.Max = 0
		}
		return arity
	}
	if s, ok := l.Load(c.Pointer()).(*eval.Struct); ok && s.Field("Args") != nil {
		arity.Place = model.Place{At: s.Field("Args").At, Trace: c.Trace}
	}
	checksValues, bounds := false, []int(nil)
	verdict, counts := model.Unsure, true
	accepts := func(n int) bool {
		if !counts { // a validator that does not look at the number gives the same answer to all
			return verdict != model.No
		}
		args := &someArgs{count: n}
		verdict = l.Try(validator, c.Pointer(), args)
		counts = args.counted
		arity.Partial = arity.Partial || verdict == model.Unsure || args.conditional
		checksValues, bounds = checksValues || args.checked, append(bounds, args.bounds...)
		return verdict != model.No
	}
	if accepted := acceptedCounts(accepts, &bounds); len(accepted) == 0 {
		arity.Partial = true
	} else {
		arity.Min, arity.Max, arity.Except = summarise(accepted)
	}
	if checksValues {
		values, all := l.Names(c.field("ValidArgs"))
		for _, value := range values {
			value.Text, _, _ = strings.Cut(value.Text, "\t") // a description follows
			arity.Values = append(arity.Values, value)
		}
		if !all {
			arity.Values, arity.Partial = nil, true
		}
	}
	return arity
}

// manyArgs stands for no limit.
const manyArgs = 1 << 10

// span is the numbers from first to last.
type span struct{ first, last int }

// acceptedCounts returns the numbers of arguments that accepts allows, in order. It tries the small ones, those
// that have been added to bounds by then, and manyArgs. Between two of these it looks for at most one change.
func acceptedCounts(accepts func(n int) bool, bounds *[]int) (accepted []span) {
	previous, wasAccepted := -1, false
	try := func(n int) {
		isAccepted := accepts(n)
		if isAccepted != wasAccepted {
			change := previous + 1 + sort.Search(n-previous-1, func(i int) bool { return accepts(previous+1+i) == isAccepted })
			if isAccepted {
				accepted = append(accepted, span{change, manyArgs})
			} else {
				accepted[len(accepted)-1].last = change - 1
			}
		}
		previous, wasAccepted = n, isAccepted
	}
	for n := range adapter.FewArgs {
		try(n)
	}
	for _, n := range slices.Sorted(slices.Values(append(*bounds, manyArgs))) {
		if previous < n && n <= manyArgs {
			try(n)
		}
	}
	return accepted
}

// summarise returns the least and the most of some spans, and the numbers in the gaps between them.
func summarise(spans []span) (least, most int, except []int) {
	for i := 1; i < len(spans); i++ {
		for n := spans[i-1].last + 1; n < spans[i].first; n++ {
			except = append(except, n)
		}
	}
	if most = spans[len(spans)-1].last; most == manyArgs {
		most = model.Unlimited
	}
	return spans[0].first, most, except
}

// someArgs stands for a known number of arguments, whatever their text.
type someArgs struct {
	eval.Host
	count int
	// counted is set once the validator has looked at count.
	counted bool
	// bounds are the numbers that cobra's own validators have compared count with.
	bounds []int
	// checked is set once OnlyValidArgs has seen them, and conditional if it has on some paths only.
	checked, conditional bool
}

// Len implements eval.Measurer.
func (a *someArgs) Len() eval.Value {
	a.counted = true
	return eval.Int(a.count)
}

// validator returns the model of one of cobra's validators of arguments, or of a function that makes one. It may be nil.
func (l *Library) validator(name string) eval.Intrinsic {
	unlimited := eval.Int(model.Unlimited)
	switch name {
	case "NoArgs":
		return between(eval.Int(0), eval.Int(0)).Run
	case "ArbitraryArgs":
		return adapter.Returns(eval.Nil{})
	case "OnlyValidArgs":
		return onlyValidArgs
	case "ExactArgs":
		return func(c *eval.Call) eval.Value { return between(c.Args[0], c.Args[0]) }
	case "MinimumNArgs":
		return func(c *eval.Call) eval.Value { return between(c.Args[0], unlimited) }
	case "MaximumNArgs":
		return func(c *eval.Call) eval.Value { return between(eval.Int(0), c.Args[0]) }
	case "RangeArgs":
		return func(c *eval.Call) eval.Value { return between(c.Args[0], c.Args[1]) }
	case "MatchAll":
		return func(c *eval.Call) eval.Value { return matchAll(c.Args[0]) }
	case "ExactValidArgs":
		return func(c *eval.Call) eval.Value {
			return matchAll(c.NewSlice(between(c.Args[0], c.Args[0]), &eval.Native{Run: onlyValidArgs}))
		}
	}
	return nil
}

// between returns the validator of a number of arguments.
func between(least, most eval.Value) *eval.Native {
	return &eval.Native{Run: func(c *eval.Call) eval.Value {
		args, tried := c.Args[1].(*someArgs)
		low, knownLow := eval.Integer(least)
		high, knownHigh := eval.Integer(most)
		switch {
		case !tried:
			c.Expose(eval.Exposure{How: eval.Used}, c.Args[1])
			return c.Free() // the user decides
		case !knownLow || !knownHigh:
			return c.Lost()
		}
		if args.bounds, args.counted = append(args.bounds, low, high), true; args.count < low || high != model.Unlimited && args.count > high {
			return c.Failure()
		}
		return eval.Nil{}
	}}
}

func onlyValidArgs(c *eval.Call) eval.Value {
	args, tried := c.Args[1].(*someArgs)
	if !tried {
		return c.Free()
	}
	if c.Logic.Assures(c.Given, c.Guard) {
		args.checked = true
	} else {
		args.conditional = true
	}
	return eval.Nil{}
}

// matchAll returns the validator that runs each of a slice of them, until one fails.
func matchAll(checks eval.Value) *eval.Native {
	return &eval.Native{Holds: []eval.Value{checks}, Run: func(c *eval.Call) eval.Value {
		passed := model.Always
		open := c.Items(checks, func(check eval.Value) {
			c.Under(passed, func() {
				failed := c.Succeeded(c.Call(check, 1, c.Args...)).Not()
				passed = c.Logic.And(passed, c.Logic.And(c.Guard, failed).Not())
			})
		})
		if open {
			return c.If(passed, eval.Lost(), c.Failure())
		}
		return c.If(passed, eval.Nil{}, c.Failure())
	}}
}
