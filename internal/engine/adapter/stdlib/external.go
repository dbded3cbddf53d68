package stdlib

import (
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
)

// external returns the model of a function that has neither code nor a model of its own package, or nil.
func external(path, name string) eval.Intrinsic {
	switch {
	case library.Exits(path, name[strings.LastIndexByte(name, '.')+1:]):
		return func(c *eval.Call) eval.Value {
			c.Exit(logic.True)
			return nil
		}
	case library.Fails(path, name):
		return fail
	case library.Environment(path, name):
		return (*eval.Call).Free
	case library.Standard(path) && path != "" && path != "?":
		return func(c *eval.Call) eval.Value { // it is no parser of the command line, which other unknown code may be
			c.Escape(c.Args...)
			return nil
		}
	}
	return nil
}

// osPackage models the variable os.Args, and a file that the program writes and reads back.
type osPackage struct {
	*adapter.Env
	disk
}

func (p osPackage) Func(name string) eval.Intrinsic {
	switch name {
	case "WriteFile":
		return p.writeFile
	case "ReadFile":
		return p.readFile
	}
	return nil
}

func (p osPackage) Var(name string) eval.Value {
	if name == "Args" {
		return p.Words(true)
	}
	return nil
}
