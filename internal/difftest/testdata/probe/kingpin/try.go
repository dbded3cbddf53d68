// Package kingpin tries a kingpin program.
package kingpin

import (
	"slices"
	"strings"

	"github.com/alecthomas/kingpin/v2"

	"example.com/cases/probe"
)

// Try parses each command under each of its names, and with each spelling of each of its flags.
func Try(o *probe.Outcome, build func() *kingpin.Application) {
	app := build()
	model, builtin := app.Model(), len(kingpin.New("", "").Model().Flags)
	last := func(path []string, word string) any {
		ctx, err := app.ParseContext(append(slices.Clone(path[1:]), word))
		if ctx == nil {
			panic(err)
		}
		if len(ctx.Elements) == 0 {
			return nil
		}
		return ctx.Elements[len(ctx.Elements)-1].Clause
	}
	kindOf := func(v kingpin.Value) string {
		return strings.TrimPrefix(probe.Kind(v.(kingpin.Getter).Get()), "*")
	}
	var visit func(c *kingpin.CmdModel, path []string)
	visit = func(c *kingpin.CmdModel, path []string) {
		o.Command(path, c.Aliases)
		for _, f := range c.Flags {
			if f.Name == "version" {
				continue
			}
			kind, spellings, typed := kindOf(f.Value), []string{f.Name}, []string{"--" + f.Name + "=1"}
			if f.IsBoolFlag() {
				spellings, typed = append(spellings, "no-"+f.Name), []string{"--" + f.Name, "--no-" + f.Name}
			}
			if f.Short != 0 {
				spellings, typed = append(spellings, string(f.Short)), append(typed, "-"+string(f.Short)+map[bool]string{false: "1"}[f.IsBoolFlag()])
			}
			o.Flag(path, spellings, kind, f.Help, true)
			for _, word := range typed {
				if clause, ok := last(path, word).(*kingpin.FlagClause); !ok || clause.Model().Value != f.Value {
					o.Fail("%v %s sets another flag", path, word)
				}
			}
		}
		for _, a := range c.Args {
			o.Argument(path, a.Name, kindOf(a.Value), a.Required)
		}
		for _, child := range c.Commands {
			for _, name := range append([]string{child.Name}, child.Aliases...) {
				if clause, ok := last(path, name).(*kingpin.CmdClause); !ok || clause.FullCommand() != child.FullCommand {
					o.Fail("%s reaches another command", name)
				}
			}
			visit(child, append(slices.Clip(path), child.Name))
		}
	}
	visit(&kingpin.CmdModel{
		FlagGroupModel: &kingpin.FlagGroupModel{Flags: model.Flags[builtin:]}, ArgGroupModel: model.ArgGroupModel, CmdGroupModel: model.CmdGroupModel,
	}, []string{model.Name})
}
