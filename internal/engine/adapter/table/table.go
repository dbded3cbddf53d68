// Package table follows a program that has no library for its commands, and looks the user's word up in a map of them.
package table

import (
	"maps"
	"slices"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/flags"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

// dialect has no Syntax, since only the program knows what it does with a word.
var dialect = model.Dialect{Library: "flag", Dashes: "-"}

// Install adds the model to an evaluation.
func Install(env *adapter.Env) {
	if !env.Program.Main || slices.ContainsFunc(slices.Collect(maps.Keys(env.Program.Versions)), library.HasCommands) {
		return
	}
	env.OnTable = func(t *eval.Table) bool {
		if !env.InProgram || !adapter.Typed(t.Word) || len(env.Model.Commands) > 0 {
			return false
		}
		root := newRoot(env, model.Place{At: t.At, Trace: env.Trace})
		for _, row := range t.Rows {
			env.Under(row.When, func() { run(env, root, row) })
		}
		return true
	}
}

// newRoot returns the program's command, which has the flags that it has parsed so far.
func newRoot(env *adapter.Env, place model.Place) *model.Command {
	sets := env.Model.FlagSets
	root := env.NewCommand(&dialect, place, nil)
	root.Name, root.Summary, root.Rewritten = model.NoText, model.NoText, true
	env.Execute(root, nil)
	root.ChildrenOpen.Add(model.Opening{Moment: env.Now(), Place: place, Why: "the program chooses among them by itself, and may know others than those of its table"})
	if i := slices.IndexFunc(sets, func(s *model.FlagSet) bool { return s.Parsed && s.Reached }); i >= 0 {
		root.Local, root.Intake, sets[i].Owner = sets[i], sets[i].Intake, root
	}
	return root
}

func run(env *adapter.Env, root *model.Command, row eval.Row) {
	name := env.Name(row.Key)
	c := env.NewCommand(&dialect, name.Place, root)
	c.Name = name
	for _, alias := range row.Aliases {
		c.Aliases = append(c.Aliases, model.Name{Text: alias, Known: true, Place: name.Place})
	}
	flags.Invoke(env, c, func(in *flags.Invocation) { in.Run(row.Run) })
}
