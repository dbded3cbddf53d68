// Package kong tries a kong program.
package kong

import (
	"slices"

	"github.com/alecthomas/kong"

	"example.com/cases/probe"
)

// Try traces each command under each of its names, and with each spelling of each of its flags.
func Try(o *probe.Outcome, build func() *kong.Kong) {
	k := build()
	last := func(args []string) *kong.Path {
		ctx, _ := kong.Trace(k, args)
		return ctx.Path[len(ctx.Path)-1]
	}
	var visit func(n *kong.Node, path []string)
	visit = func(n *kong.Node, path []string) {
		o.Command(path, n.Aliases)
		for _, f := range n.Flags {
			if f == k.Model.HelpFlag {
				continue
			}
			kind, spellings := probe.Kind(f.Target.Interface()), append([]string{f.Name}, f.Aliases...)
			if f.Tag.Negatable != "" {
				spellings = append(spellings, "no-"+f.Name)
			}
			var typed []string
			for _, spelling := range spellings {
				typed = append(typed, probe.Typed(spelling, kind))
			}
			if short := string(f.Short); f.Short != 0 {
				value := map[string]string{"bool": "", "duration": "1s"}
				if _, special := value[kind]; !special {
					value[kind] = "1"
				}
				spellings, typed = append(spellings, short), append(typed, "-"+short+value[kind])
			}
			o.Flag(path, spellings, kind, f.Help, true)
			for _, argument := range typed {
				if last(append(slices.Clone(path[1:]), argument)).Flag != f {
					o.Fail("%v %v sets another flag", path, argument)
				}
			}
		}
		for _, a := range n.Positional {
			o.Argument(path, a.Name, probe.Kind(a.Target.Interface()), a.Required)
		}
		for _, child := range n.Children {
			for _, name := range append([]string{child.Name}, child.Aliases...) {
				if last(append(slices.Clone(path[1:]), name)).Command != child {
					o.Fail("%s reaches another command", name)
				}
			}
			visit(child, append(slices.Clip(path), child.Name))
		}
	}
	visit(k.Model.Node, []string{k.Model.Name})
}
