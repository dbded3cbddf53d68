// Package kingpin models alecthomas/kingpin and its fork choria-io/fisk, whose programs build their commands by chains of calls.
package kingpin

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

const fails = "Parse fails, whatever the command line"

var dialect = model.Dialect{
	Library: "kingpin", Dashes: "--",
	Syntax: &model.Syntax{
		Clusters: true, NoDashValues: true, Negates: true, Once: true, Spills: true, DemandsCommand: true, RootCommands: []string{"help"},
		Flags: strings.Fields("help h help-long help-man help-compact help-llm completion-bash completion-script-bash completion-script-zsh"),
	},
	Redefined: fails, Shadowed: fails + ", and not only for %q", ShorthandClash: fails + ", and not only for %q",
	Unreachable: "Parse fails, or typing it reaches only one of this command and %q", Namesake: fails,
}

// Library is kingpin in one evaluation.
type Library struct {
	*adapter.Env
	global *command
}

// Install adds the model to an evaluation.
func Install(env *adapter.Env) { env.Libraries[library.Kingpin] = &Library{Env: env} }

// commandLine returns the process-wide application. It is no part of a program that does not parse with it.
func (l *Library) commandLine() *command {
	if l.global == nil {
		guard := l.Guard
		l.Guard = logic.True
		l.global = l.newApplication(l.ProgramName(), model.NoText)
		l.global.StandIn, l.global.Persistent.Global, l.Guard = true, true, guard
		if l.Program.Foreign || !l.Program.Main { // code that is not seen may add to it
			l.global.Opens(model.Opening{})
		}
	}
	return l.global
}

// Var implements eval.Variables.
func (l *Library) Var(name string) eval.Value {
	switch name {
	case "CommandLine":
		return l.commandLine().Ptr
	case "HelpFlag":
		return l.FieldOf(l.commandLine().Ptr, name)
	}
	return nil
}

// Func implements eval.Library. A method goes by what its receiver is, since most are promoted from unexported types.
func (l *Library) Func(name string) eval.Intrinsic {
	receiver, method, isMethod := strings.Cut(name, ".")
	switch {
	case name == "New" || name == "Newf":
		return func(c *eval.Call) eval.Value { return l.newApplication(l.Name(c.Args[0]), l.help(c.Args[1:])).Ptr }
	case name == "MustParse":
		return func(c *eval.Call) eval.Value { return c.Args[0] }
	case slices.Contains([]string{"Command", "Flag", "Arg", "Parse", "Version", "UsageTemplate"}, name):
		return func(c *eval.Call) eval.Value {
			c.Args = slices.Insert(slices.Clip(c.Args), 0, l.Variable(library.Kingpin+".CommandLine"))
			return l.Func("Application." + name)(c)
		}
	case !isMethod:
		return func(c *eval.Call) eval.Value { return terminates(c, name) }
	case receiver == "FlagClause" || receiver == "ArgClause" || receiver == "parserMixin":
		standIn := func(bool) *clause { return &clause{Flag: model.NewFlag(model.Name{}, ""), owner: l.standIn(false)} }
		return promoted(adapter.Method(clauseType, standIn, func(f *clause, c *eval.Call) eval.Value { return f.call(c, method, c.Args[1:]) }))
	case receiver == "Application" || receiver == "CmdClause" || strings.HasSuffix(receiver, "Group"):
		return promoted(adapter.Method(commandType, l.standIn, func(cmd *command, c *eval.Call) eval.Value { return cmd.call(c, method, c.Args[1:]) }))
	}
	return adapter.Harmless
}

// terminates models a function that declares nothing, and may end the process.
func terminates(c *eval.Call, name string) eval.Value {
	if name == "Fatalf" || strings.HasPrefix(name, "FatalUsage") {
		c.Exit(logic.True)
	}
	return adapter.Harmless(c)
}

func (l *Library) standIn(bool) *command {
	return l.newCommand(model.Name{}, model.NoText, nil).Unknown()
}

// promoted lets a method be called on a struct that its receiver embeds.
func promoted(method eval.Intrinsic) eval.Intrinsic {
	return eval.Split(func(c *eval.Call) eval.Value {
		if p, ok := c.Args[0].(*eval.Ptr); ok && len(p.Path) > 0 && strings.HasSuffix(p.Path[len(p.Path)-1], "Mixin") {
			c.Args = slices.Concat([]eval.Value{&eval.Ptr{Cell: p.Cell, Path: slices.Clip(p.Path[:len(p.Path)-1])}}, c.Args[1:])
		}
		return method(c)
	}, 0)
}

// help returns a help text, which fisk also takes as a format and its operands.
func (l *Library) help(args []eval.Value) model.Name {
	if len(args) > 1 {
		return l.Name(l.Call(&eval.Func{Sym: "fmt.Sprintf"}, 1, args...))
	}
	return l.Name(args[0])
}
