// Package kingpin models alecthomas/kingpin and its fork choria-io/fisk, whose programs build their commands by chains of calls.
package kingpin

import (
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
	case !isMethod:
		return l.function(name)
	case receiver == "FlagClause" || receiver == "ArgClause" || receiver == "parserMixin":
		return func(c *eval.Call) eval.Value {
			standIn := func(bool) *clause { return &clause{Flag: model.NewFlag(model.Name{}, ""), owner: l.standIn(false)} }
			return eval.Object(l.Machine, whole(c.Args[0]), clauseType, standIn, func(f *clause, ptr *eval.Ptr) eval.Value {
				return c.OrUnknown(f.call(c, method, ptr, c.Args[1:]))
			})
		}
	case receiver == "Application" || receiver == "CmdClause" || strings.HasSuffix(receiver, "Group"):
		return func(c *eval.Call) eval.Value {
			return l.commands(c.Args[0], func(cmd *command, ptr *eval.Ptr) eval.Value { return c.OrUnknown(cmd.call(c, method, ptr, c.Args[1:])) })
		}
	}
	return adapter.Harmless
}

// function models a package-level function. Those that declare are methods of the process-wide application.
func (l *Library) function(name string) eval.Intrinsic {
	switch name {
	case "Command", "Flag", "Arg", "Parse", "Version", "UsageTemplate":
		return func(c *eval.Call) eval.Value {
			return l.commands(l.Variable(library.Kingpin+".CommandLine"), func(cmd *command, ptr *eval.Ptr) eval.Value {
				return c.OrUnknown(cmd.call(c, name, ptr, c.Args))
			})
		}
	}
	return func(c *eval.Call) eval.Value { return terminates(c, name) }
}

// terminates models a function that declares nothing, and may end the process.
func terminates(c *eval.Call, name string) eval.Value {
	if name == "Fatalf" || strings.HasPrefix(name, "FatalUsage") {
		c.Exit(logic.True)
	}
	return adapter.Harmless(c)
}

// commands calls f with each application or command that v may point to.
func (l *Library) commands(v eval.Value, f func(*command, *eval.Ptr) eval.Value) eval.Value {
	return eval.Object(l.Machine, whole(v), commandType, l.standIn, f)
}

func (l *Library) standIn(bool) *command {
	return l.newCommand(model.Name{}, model.NoText, nil).Unknown()
}

// whole returns the pointer to a value of the library's, given one to a struct that it embeds.
func whole(v eval.Value) eval.Value {
	switch v := v.(type) {
	case *eval.Ptr:
		if last := len(v.Path) - 1; last >= 0 && strings.HasSuffix(v.Path[last], "Mixin") {
			return &eval.Ptr{Cell: v.Cell, Path: v.Path[:last:last]}
		}
	case *eval.Choice:
		out := new(eval.Choice)
		for _, alt := range v.Alts {
			out.Alts = append(out.Alts, eval.Alt{When: alt.When, Value: whole(alt.Value)})
		}
		return out
	}
	return v
}

// help returns a help text, which fisk also takes as a format and its operands.
func (l *Library) help(args []eval.Value) model.Name {
	if len(args) > 1 {
		return l.Name(l.Call(&eval.Func{Sym: "fmt.Sprintf"}, 1, args...))
	}
	return l.Name(args[0])
}
