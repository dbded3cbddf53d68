// Package hashicorp models hashicorp/cli and its origin, mitchellh/cli.
//
// The library only picks a command from a map. A command's flags are those of the set that its Run method parses.
package hashicorp

import (
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/flags"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

var dialect = model.Dialect{
	Library: "hashicorp/cli", Dashes: "-",
	Syntax: &model.Syntax{OneDash: true, CommandsFirst: true, DemandsCommand: true, Flags: []string{"help", "h", "version", "v", "autocomplete-install", "autocomplete-uninstall"}},
}

// Library is the library in one evaluation.
type Library struct {
	*adapter.Env
	running bool
}

// Install adds the model to an evaluation.
func Install(env *adapter.Env) { env.Libraries[library.HashiCorp] = &Library{Env: env} }

// Func implements eval.Library.
func (l *Library) Func(name string) eval.Intrinsic {
	switch {
	case name == "NewCLI":
		return func(c *eval.Call) eval.Value {
			return c.NewPtr(&eval.Struct{
				Type: adapter.StructType(library.HashiCorp, "CLI"), At: c.Trace.At,
				Fields: []eval.Field{{Name: "Name", Value: c.Args[0]}, {Name: "Version", Value: c.Args[1]}},
			})
		}
	case name == "CLI.Run":
		return func(c *eval.Call) eval.Value {
			if !l.running { // a command may run the program again
				l.running = true
				l.Do(l.Load(c.Args[0]), l.run)
				l.running = false
			}
			return c.Free()
		}
	case strings.HasPrefix(name, "CLI."):
		return (*eval.Call).Free
	}
	return nil
}

// entry is one of the map of commands.
type entry struct {
	path    model.Name
	factory eval.Value
	when    logic.Guard
}

// run adds the commands of a CLI, and runs each as if the user had typed it.
func (l *Library) run(cli eval.Value) {
	field := func(name string) eval.Value { return l.Field(cli, name, nil) }
	root := l.newRoot(cli)
	var entries []entry
	if l.Entries(field("Commands"), func(key *eval.Const, factory eval.Value) {
		path := l.Name(key)
		path.Text = strings.TrimSpace(path.Text)
		entries = append(entries, entry{path, factory, l.Guard})
	}) {
		root.ChildrenOpen.Add(l.OpenedBy("some of them are not known"))
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return strings.Compare(a.path.Text, b.path.Text) })
	hidden, allHidden := l.Names(field("HiddenCommands"))
	commands := map[string]*model.Command{"": root}
	var command func(path model.Name, when logic.Guard) *model.Command
	command = func(path model.Name, when logic.Guard) *model.Command {
		if commands[path.Text] == nil {
			space := strings.LastIndexByte(path.Text, ' ')
			name, above := path, path
			name.Text, name.Literal, above.Text = path.Text[space+1:], path.Literal && space < 0, path.Text[:max(space, 0)]
			parent, guard := command(above, l.Guard), l.Guard // the library makes up a parent that is missing
			l.Guard = when
			c := l.NewCommand(&dialect, path.Place, parent)
			c.Name, c.Summary, commands[path.Text], l.Guard = name, model.NoText, c, guard
			if slices.ContainsFunc(hidden, func(h model.Name) bool { return h.Is(path.Text) }) {
				c.Hidden = model.Yes
			} else if !allHidden {
				c.Hidden = model.Unsure
			}
		}
		return commands[path.Text]
	}
	for _, e := range entries {
		c := command(e.path, e.when)
		l.Under(e.when, func() { l.runCommand(c, e.factory) })
	}
	// The library has no flags for all commands, so programs take theirs out of the arguments first.
	if root.Rewritten {
		for _, c := range commands {
			c.UnknownFlags = model.Unsure
		}
	}
}

func (l *Library) newRoot(cli eval.Value) *model.Command {
	place := l.Here()
	if s, ok := cli.(*eval.Struct); ok {
		place.At = s.At
	}
	root := l.NewCommand(&dialect, place, nil)
	root.Name, root.Summary = l.Name(l.Field(cli, "Name", nil)), model.NoText
	l.Execute(root, l.Field(cli, "Args", nil))
	if root.Versioned = l.NonEmpty(l.Field(cli, "Version", nil)); root.Versioned != model.No {
		root.VersionFlag = model.NewFlag(model.Name{Text: "version", Known: true, Place: place}, "bool")
		root.VersionFlag.Short.Text, root.VersionFlag.Builtin = "v", true
	}
	return root
}

func (l *Library) runCommand(c *model.Command, factory eval.Value) {
	flags.Invoke(l.Env, c, func(in *flags.Invocation) {
		made := l.Call(factory, 2)
		l.Guard = l.Logic.And(l.Guard, l.Succeeded(eval.Part(made, 1)))
		command := l.Narrow(eval.Part(made, 0))
		l.Isolated(func() {
			c.Summary, c.Help = l.Name(l.Call(l.Method(command, "Synopsis"), 1)), l.Name(l.Call(l.Method(command, "Help"), 1))
		})
		args := in.Words()
		l.Do(l.Method(command, "Run"), func(run eval.Value) {
			if sig, _ := l.Signature(run); sig != nil {
				in.Run(func() { l.Call(run, 1, args) })
			}
		})
	})
}
