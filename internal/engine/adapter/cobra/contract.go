package cobra

import (
	"slices"
	"sort"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/model"
)

// describeContract copies into the model what the command's fields promise to its users.
func (c *Command) describeContract() {
	if c.StandIn {
		return
	}
	l := c.lib
	c.Usage, c.Help, c.Example, c.Deprecated = c.text("Use"), c.text("Long"), c.text("Example"), c.text("Deprecated")
	c.Runnable = l.Whether(l.Equal(c.hook("Run"), eval.Nil{}).Not())
	c.Hidden, c.RawArgs = l.On(c.field("Hidden")), l.On(c.field("DisableFlagParsing"))
	c.UnknownFlags, c.FlagsFirst = l.On(l.Field(c.field("FParseErrWhitelist"), "UnknownFlags", nil)), c.Local.FlagsFirst
	if c.Versioned = l.NonEmpty(c.field("Version")); c.Versioned != model.No {
		if c.VersionFlag = c.versionFlag(); c.VersionFlag == nil {
			c.Versioned = model.No
		}
	}
	if c.Args = model.AnyArgs; c.Runnable != model.No {
		c.Args = c.arity()
	}
}

// builtinFlag returns a bool flag as cobra adds it to a command without one of that name. It returns nil if the command has one.
func (c *Command) builtinFlag(name, short string) (flag *model.Flag, views []model.View) {
	l := c.lib
	views, _ = l.Model.Resolve(model.Scope{Running: c.Command, At: l.Now()})
	if slices.ContainsFunc(l.Model.Find(views, name, l.Guard), func(entry model.Entry) bool { return !entry.Builtin }) {
		return nil, nil
	}
	here := model.Place{At: l.Here().Site(), Trace: l.Trace}
	flag = model.NewFlag(model.Name{Text: name, Known: true, Place: here}, "bool")
	flag.Short, flag.Builtin = model.Name{Text: short, Known: true, Place: here}, true
	return flag, views
}

// versionFlag is builtinFlag for --version, which has -v only if that is free.
func (c *Command) versionFlag() *model.Flag {
	flag, views := c.builtinFlag("version", "v")
	for _, view := range views {
		if slices.ContainsFunc(view.Set.Entries, func(entry model.Entry) bool { return entry.Short.Is("v") && !entry.Builtin }) {
			flag.Short = model.NoText
		}
	}
	return flag
}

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
	checksValues := false
	accepts := func(n int) bool {
		args := &someArgs{count: n}
		verdict := l.Try(validator, c.Pointer(), args)
		arity.Partial = arity.Partial || verdict == model.Unsure || args.conditional
		checksValues = checksValues || args.checked
		return verdict != model.No
	}
	count(&arity, accepts)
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

// Each number of arguments below fewArgs is tried. From there on a validator is taken to change its mind
// at most once, and manyArgs stands for no limit.
const (
	fewArgs  = 8
	manyArgs = 1 << 20
)

// count sets the numbers of an arity to those that accepts allows.
func count(arity *model.Arity, accepts func(n int) bool) {
	var accepted []int
	for n := range fewArgs {
		if accepts(n) {
			accepted = append(accepted, n)
		}
	}
	last, endless := slices.Contains(accepted, fewArgs-1), accepts(manyArgs)
	if last != endless {
		change := fewArgs + sort.Search(manyArgs-fewArgs, func(i int) bool { return accepts(fewArgs+i) == endless })
		if accepted = append(accepted, change); !endless {
			accepted[len(accepted)-1]--
		}
	}
	if len(accepted) == 0 { // such as exactly ten
		arity.Partial = true
		return
	}
	highest := accepted[len(accepted)-1]
	if arity.Min = accepted[0]; !endless {
		arity.Max = highest
	}
	for n := arity.Min; n < highest; n++ {
		if n < fewArgs && !slices.Contains(accepted, n) || n >= fewArgs && !last {
			arity.Except = append(arity.Except, n)
		}
	}
}

// someArgs stands for a known number of arguments, whatever their text.
type someArgs struct {
	eval.Host
	count int
	// checked is set once OnlyValidArgs has seen them, and conditional if it has on some paths only.
	checked, conditional bool
}

// Len implements eval.Measurer.
func (a *someArgs) Len() eval.Value { return eval.Int(a.count) }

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
			return c.Free() // the user decides
		case !knownLow || !knownHigh:
			return c.Lost()
		case args.count < low || high != model.Unlimited && args.count > high:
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

// groupRules are the rules that the methods for groups of flags set.
var groupRules = map[string]model.GroupRule{
	"MarkFlagsMutuallyExclusive": model.Exclusive, "MarkFlagsRequiredTogether": model.Together, "MarkFlagsOneRequired": model.OneRequired,
}

// markGroup models one of those methods, which is given a slice of names.
func (c *Command) markGroup(method string, names eval.Value) {
	l := c.lib
	c.merge()
	read := model.FlagRead{Via: method, Effect: method + " panics", Strict: true}
	l.Items(names, func(name eval.Value) {
		c.local.Mention(name, c.local.Scope(), read, func(_ *model.FlagRead, _ model.Guard, found []model.Entry) eval.Value {
			c.local.Annotate(found)
			return nil
		})
	})
	flags, all := l.Names(names)
	c.FlagGroups = append(c.FlagGroups, model.FlagGroup{Rule: groupRules[method], Flags: flags, Partial: !all, When: l.Guard, Place: l.Here()})
}
