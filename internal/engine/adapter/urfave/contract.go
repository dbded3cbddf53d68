package urfave

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/model"
)

// describeContract copies into the model what the command's fields promise to its users. Its flags and arguments are listed by now.
func (n *node) describeContract() {
	c, l := n.Source, n.lib
	if n.Usage = n.Text(c.Field("UsageText")); n.Usage.Is("") {
		n.Usage = n.Text(c.Field("ArgsUsage"))
	}
	n.Help, n.Deprecated = n.Text(c.Field("Description")), n.Text(c.Field("Deprecated"))
	n.Runnable = l.IsSet(c.Field("Action"))
	n.Hidden, n.RawArgs = l.On(c.Field("Hidden")), l.On(c.Field("SkipFlagParsing"))
	// v1 moves the flags of a command without subcommands to the front, unless it is told not to.
	if reorders := l.v1 && n.parent != nil && c.Field("Subcommands") == (eval.Nil{}); reorders {
		n.FlagsFirst = l.On(c.Field("SkipArgReorder"))
	} else if l.v2 {
		n.FlagsFirst = model.Yes // it parses with the standard flag package
	}
	n.Args.Partial = n.Args.Partial || n.validator() != eval.Nil{}
	l.Items(c.Field("MutuallyExclusiveFlags"), n.addGroup)
	n.addVersion()
	n.describeParsing()
}

// validator returns the nearest ArgValidator, or nil.
func (n *node) validator() eval.Value {
	for above := n; above != nil; above = above.parent {
		if validator := above.Source.Field("ArgValidator"); validator != (eval.Nil{}) {
			return validator
		}
	}
	return eval.Nil{}
}

// addGroup records one of v3's MutuallyExclusiveFlags: lists of flags, of which those of at most one list may be given.
func (n *node) addGroup(group eval.Value) {
	l := n.lib
	guard, partial := l.Guard, false
	var lists [][]model.Name
	open := l.Items(l.Field(group, "Flags", nil), func(list eval.Value) {
		var names []model.Name
		open := l.Items(list, func(v eval.Value) {
			known := l.flagsOf(v, func(f *flag) {
				names, partial = append(names, f.Name), partial || !f.Name.Known || l.Guard != guard
			})
			partial = partial || !known
		})
		lists, partial = append(lists, names), partial || open
	})
	required := l.On(l.Field(group, "Required", nil))
	add := func(rule model.GroupRule, flags ...model.Name) {
		n.FlagGroups = append(n.FlagGroups, model.FlagGroup{
			Rule: rule, Flags: flags, Partial: partial || open || required == model.Unsure, When: guard, Place: n.Place,
		})
	}
	all := slices.Concat(lists...)
	if required != model.No {
		add(model.OneRequired, all...)
	}
	if partial || open || !slices.ContainsFunc(lists, func(list []model.Name) bool { return len(list) > 1 }) {
		add(model.Exclusive, all...)
		return
	}
	// Flags of one list go together, so each excludes only those of the other lists.
	for i, list := range lists {
		for _, flag := range list {
			for _, other := range slices.Concat(lists[i+1:]...) {
				add(model.Exclusive, flag, other)
			}
		}
	}
}

// addVersion records the flag that a root with a Version gets.
func (n *node) addVersion() {
	c, l := n.Source, n.lib
	versioned, hidden := l.NonEmpty(c.Field("Version")), l.On(c.Field("HideVersion"))
	if n.parent != nil || versioned == model.No || hidden == model.Yes {
		return
	}
	var builtin *model.Flag
	if variable := l.Variable(l.Path + ".VersionFlag"); variable == (ownFlag{}) {
		builtin = model.NewFlag(model.Name{Text: "version", Known: true, Place: n.Place}, "bool")
		if !slices.ContainsFunc(n.set.Shorthands(), func(entry model.Entry) bool { return entry.Short.Is("v") }) {
			builtin.Short.Text = "v"
		}
	} else {
		l.flagsOf(variable, func(f *flag) { builtin = new(*f.Flag) })
	}
	if builtin == nil || !builtin.Name.Known || len(n.set.Named(builtin.Name.Text)) > 0 {
		return
	}
	builtin.Builtin = true
	if n.Versioned, n.VersionFlag = versioned, builtin; hidden == model.Unsure {
		n.Versioned = model.Unsure
	}
}

// source is one of v3's sources of a flag's value. variable is nil unless it is an environment variable.
type source struct {
	eval.Host
	variable eval.Value
}

// sources returns the model of a function of v3 that makes sources, or nil.
func (l *Library) sources(name string) eval.Intrinsic {
	chain := func(list eval.Value) eval.Value {
		return &eval.Struct{Type: adapter.StructType(l.Path, "ValueSourceChain"), Fields: []eval.Field{{Name: "Chain", Value: list}}}
	}
	switch name {
	case "EnvVar":
		return func(c *eval.Call) eval.Value { return &source{variable: c.Args[0]} }
	case "File", "NewMapValueSource":
		return adapter.Returns(new(source))
	case "EnvVars":
		return func(c *eval.Call) eval.Value {
			list := c.NewSlice()
			open := c.Items(c.Args[0], func(name eval.Value) { list = c.Append(list, &source{variable: name}) })
			list.Open = open
			return chain(list)
		}
	case "Files":
		return adapter.Returns(chain(eval.Nil{}))
	case "NewValueSourceChain":
		return func(c *eval.Call) eval.Value { return chain(c.Args[0]) }
	case "ValueSourceChain.Append":
		return func(c *eval.Call) eval.Value {
			c.Store(c.Args[0], chain(c.Concat(c.Field(c.Load(c.Args[0]), "Chain", nil), c.Field(c.Args[1], "Chain", nil))))
			return nil
		}
	}
	return nil
}

// environment returns the environment variables of a flag. One that is not known stands for any that may be missing.
func (l *Library) environment(flag *eval.Struct) []model.Name {
	if l.v1 {
		return l.environmentV1(flag)
	}
	list := l.Field(flag, "EnvVars", nil)
	if !l.v2 {
		variables := l.NewSlice()
		open := l.Items(l.Field(l.Field(flag, "Sources", nil), "Chain", nil), func(v eval.Value) {
			switch s := v.(type) {
			case *source:
				if s.variable != nil {
					variables = l.Append(variables, s.variable)
				}
			case *eval.Box: // a source of the program's own
			default:
				variables = l.Append(variables, eval.Lost())
			}
		})
		variables.Open, list = open, variables
	}
	names, all := l.Names(list)
	if !all {
		names = append(names, model.Name{})
	}
	return names
}
