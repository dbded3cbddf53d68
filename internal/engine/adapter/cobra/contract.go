package cobra

import (
	"slices"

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
	c.Traverses = len(c.Parents) == 0 && l.On(c.field("TraverseChildren")) != model.No
	c.IgnoresArgs = len(c.Children) > 0 && l.IgnoresLast(c.hook("Run"))
	c.Abbreviates = c.Executed && l.enabled("EnablePrefixMatching") != model.No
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
