// Package ff models peterbourgon/ff: v3 and its ffcli, which leave flags to the standard package, and v4, which has its own.
package ff

import (
	"regexp"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/flags"
	"github.com/opvet/opvet/internal/engine/adapter/literal"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

const firstWins = "typing it runs %q"

var (
	ffcli = model.Dialect{
		Library: "ffcli", Dashes: "-", Unreachable: firstWins,
		Syntax: &model.Syntax{OneDash: true, Flags: []string{"help", "h"}, NamesValues: true},
	}
	v4 = model.Dialect{
		Library: "ff", Dashes: "--", Unreachable: firstWins,
		Syntax:    &model.Syntax{Clusters: true, Flags: []string{"help", "h"}, NamesValues: true},
		Redefined: "defining it again fails or, if a parent set has it, Parse does",
		BadNames:  []model.NameForm{{Characters: " \t\n\"'`\\", Effect: "holds a space, a quote or a backslash; defining it fails"}},
	}
)

// Library is one package of ff in one evaluation.
type Library struct {
	*literal.Commands
	v4 bool
	// options are those of the Parse that is under way, which v4 applies to the whole tree.
	options   eval.Value
	rewritten bool // it is given other words than the user typed
	// parsed holds the commands whose trees have been parsed and have not run.
	parsed []*literal.Node
}

// Install adds the models to an evaluation.
func Install(env *adapter.Env) {
	env.Libraries[library.FFVal] = values
	for _, path := range []string{library.FFV3, library.FFCLI, library.FFV4} {
		l := &Library{Commands: &literal.Commands{Env: env, Path: path, Below: []string{"Subcommands"}, Action: "Exec"}, v4: path == library.FFV4, options: eval.Nil{}}
		l.Grow, env.Libraries[path] = l.grow, l
	}
}

// Tag implements eval.Tagger.
func (l *Library) Tag(s *eval.Struct) eval.Tag {
	if s.Type.ShortName() == "Command" {
		return l.Identify(s)
	}
	return nil
}

// Var implements eval.Variables.
func (l *Library) Var(name string) eval.Value {
	if name == "WithEnvVarNoPrefix" {
		return &eval.Native{Run: l.Func("WithEnvVars")}
	}
	return nil
}

// option is an ff.Option. Only those that turn environment variables on have a prefix, which may be empty.
type option struct {
	eval.Host
	prefix eval.Value
}

// Func implements eval.Library.
func (l *Library) Func(name string) eval.Intrinsic {
	switch name {
	case "WithEnvVars":
		return adapter.Returns(&option{prefix: eval.String("")})
	case "WithEnvVarPrefix":
		return func(c *eval.Call) eval.Value { return &option{prefix: c.Args[0]} }
	case "WithConfigFileFlag": // Parse reads that flag
		return func(c *eval.Call) eval.Value {
			name, in := l.Name(c.Args[0]), l.Model.AnyTime
			in.Names[name.Text], in.All = true, in.All || !name.Known
			return new(option)
		}
	case "Parse":
		return l.parseSet
	case "Command.Parse", "Command.ParseAndRun", "Command.Run":
		return func(c *eval.Call) eval.Value {
			if name != "Command.Run" {
				words := c.Args[len(c.Args)-1]
				if l.v4 {
					words, l.options = c.Args[len(c.Args)-2], words
				}
				l.rewritten = l.Rewrites(words)
				l.EachCommand(c.Args[0], func(root *literal.Command) { root.Execute(false) })
				l.options, l.rewritten = eval.Nil{}, false
			}
			if name != "Command.Parse" {
				l.run()
			}
			return c.Free()
		}
	}
	if strings.HasPrefix(name, "With") {
		return func(c *eval.Call) eval.Value {
			adapter.Harmless(c)
			return new(option)
		}
	}
	if f := l.setFunc(name); f != nil {
		return f
	}
	return adapter.Harmless
}

// parseSet models Parse, which takes a set without a command.
func (l *Library) parseSet(c *eval.Call) eval.Value {
	l.Do(c.Args[0], func(v eval.Value) {
		if box, ok := v.(*eval.Box); ok && box.Type.Base().PkgPath() != library.Flag {
			l.sets(v, func(s *flagSet) eval.Value {
				l.environment(s.parse(), c.Args[2])
				return nil
			})
			return
		}
		l.Call(&eval.Func{Sym: library.Flag + ".FlagSet.Parse"}, 1, eval.Unbox(v), c.Args[1])
		flags.Standard(l.Env).Each(v, func(s *flags.Set) eval.Value {
			l.environment(s.FlagSet, c.Args[2])
			return nil
		})
	})
	return c.Free()
}

var notInVariable = regexp.MustCompile(`[-./]`)

// environment gives the flags of a set the variables that some options make Parse read.
func (l *Library) environment(set *model.FlagSet, options eval.Value) {
	var prefix *model.Name
	guard := l.Guard
	open := l.Items(options, func(v eval.Value) {
		switch o, ok := v.(*option); {
		case !ok || o.prefix != nil && l.Guard != guard:
			prefix = new(model.Name)
		case o.prefix != nil && (prefix == nil || !l.Name(o.prefix).Is("")):
			prefix = new(l.Name(o.prefix))
		}
	})
	switch {
	case open:
		prefix = new(model.Name)
	case prefix == nil:
		return
	case prefix.Given():
		prefix.Text = strings.ToUpper(prefix.Text) + "_"
	}
	for _, entry := range set.Entries {
		entry.Env = nil
		for _, name := range [...]model.Name{entry.Name, entry.Short} {
			if !name.Is("") {
				entry.Env = append(entry.Env, adapter.EnvName(name, notInVariable).After(*prefix))
			}
		}
	}
}

// grow adds root and all below it to t.
func (l *Library) grow(t *literal.Tree, root *literal.Command) {
	var place func(c *literal.Command, parent *literal.Node) *literal.Node
	place = func(c *literal.Command, parent *literal.Node) *literal.Node {
		dialect, usage := &ffcli, "ShortUsage"
		if l.v4 {
			dialect, usage = &v4, "Usage"
		}
		n := t.Add(dialect, c, parent)
		l.parsed = append(l.parsed, n)
		n.Usage, n.Summary, n.Help = n.Text(c.Field(usage)), n.Text(c.Field("ShortHelp")), n.Text(c.Field("LongHelp"))
		n.Runnable = l.IsSet(c.Field("Exec"))
		if l.v4 {
			l.addFlags(n)
		} else {
			l.addStandardFlags(n)
		}
		n.FoldsCase, n.FlagsFirst, n.Rewritten = true, model.Yes, l.rewritten
		n.Inherit(n.Local)
		n.Descend(false, func(child *literal.Command) { place(child, n) })
		return n
	}
	if place(root, nil).Executed {
		l.BeforeParsing()
		l.Later(l.run) // in case the program leaves that to code that is not followed
	} else {
		l.run()
	}
}

// addStandardFlags makes the FlagSet of a command of ffcli its own.
func (l *Library) addStandardFlags(n *literal.Node) {
	empty, known := n.Local, true
	flags.Standard(l.Env).Each(n.Source.Field("FlagSet"), func(s *flags.Set) eval.Value {
		if known = known && !s.StandIn && n.Local == empty; known {
			s.Exposed = s.Exposed || s.Owner != nil // which of its commands reads a flag is not told apart
			s.ParseFor(n.Command)
			n.Local = s.FlagSet
			l.environment(s.FlagSet, n.Source.Field("Options"))
		}
		return nil
	})
	if !known {
		n.Opens(&n.Local.Open, "its flag set is not known")
	}
}

// run runs the commands that have been parsed, each as if the user had typed it.
func (l *Library) run() {
	nodes := l.parsed
	l.parsed = nil
	for _, n := range nodes {
		l.Under(n.When, func() {
			n.RunHook(n.Source.Field("Exec"), func(exec eval.Value, _ *ir.Type) {
				l.Call(exec, 1, &eval.Unknown{NonZero: true}, l.AnyArguments(&n.Overrun).Value)
			})
		})
	}
	revealed := l.v4 && len(nodes) > 0 && l.Mentions(reveal)
	for _, n := range nodes {
		var sets []*model.FlagSet
		for above := n; above != nil; above = above.Above() {
			sets = append(sets, above.Local)
		}
		if n.Judge([]eval.Value{n.Source.Field("UsageFunc")}, sets...); revealed {
			n.Intake = nil
		}
	}
}
