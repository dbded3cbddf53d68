package cobra

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/model"
)

// carapace is a library of completions. It gives each command that it completes a hidden one for the shell to call,
// whose code parses the whole tree by itself. Following that for each command would cost the square of their number.
type carapace struct{ *Library }

// withCarapace is the dialect in which that command is built in, as cobra's own __complete is.
var withCarapace = func() model.Dialect {
	d, syntax := dialect, *dialect.Syntax
	syntax.RootCommands = append(slices.Clip(syntax.RootCommands), "_carapace")
	d.Syntax = &syntax
	return d
}()

// Func implements eval.Library.
func (l carapace) Func(name string) eval.Intrinsic {
	return func(call *eval.Call) eval.Value {
		if name == "Gen" {
			return l.Each(call.Args[0], func(c *Command) eval.Value {
				c.Dialect = &withCarapace
				return call.Lost()
			})
		}
		l.afterParsing(call.NewSlice(call.Args...))
		return nil
	}
}
