package cobra

import (
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/model"
)

// What follows is for the adapters of libraries that build on cobra.

// New returns a command with the given fields, which counts as written at at.
func (l *Library) New(at ir.Loc, fields ...eval.Field) *Command {
	c := l.newCommand()
	c.At, c.ptr = at, l.NewPtr(&eval.Struct{Type: commandType, Fields: fields, Tag: c, At: at})
	c.describe()
	return c
}

// Current returns a command of the model, with its name and aliases as they are now.
func (l *Library) Current(command *model.Command) *Command {
	c := l.commands[command]
	if !c.ran {
		c.describe()
	}
	return c
}

// Remove takes child away from c on the current paths.
func (c *Command) Remove(child *Command) { c.remove(child) }
