package adapter

import (
	"path"
	"time"

	"golang.org/x/mod/module"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

// FlagDefault returns v as the default of a flag, which is nil for the zero value.
func (e *Env) FlagDefault(v eval.Value, flagType string) *jsonv.Node {
	if n, ok := eval.Integer(v); ok && n != 0 && flagType == "duration" {
		return jsonv.NewString(time.Duration(n).String())
	}
	n := e.JSON(v)
	if n.Known() && (n.Kind == jsonv.Null || n.IsFalse() || n.Is(jsonv.Number) && n.Text == "0" ||
		n.Text == "" && len(n.Items)+len(n.Members) == 0) {
		return nil
	}
	return n
}

// NewCommand adds a command that is declared at place, below parent if that is not nil.
func (e *Env) NewCommand(d *model.Dialect, place model.Place, parent *model.Command) *model.Command {
	c := &model.Command{Dialect: d, Place: place, Moment: e.Now(), Reached: e.InProgram, Contract: model.NewContract()}
	c.Local = &model.FlagSet{Dialect: d, Place: place, Owner: c, Reached: e.InProgram}
	c.Persistent = &model.FlagSet{Dialect: d, Place: place, Owner: c, Reached: e.InProgram}
	e.Declared()
	e.Model.Commands, e.Model.FlagSets = append(e.Model.Commands, c), append(e.Model.FlagSets, c.Local, c.Persistent)
	if parent != nil {
		link := &model.Link{Parent: parent, Child: c, When: e.Guard, Place: place}
		parent.Children, c.Parents, c.Claimed = append(parent.Children, link), []*model.Link{link}, true
		c.Mounted = true
	}
	return c
}

// AddFlag makes flag a member of set on the current paths.
func (e *Env) AddFlag(set *model.FlagSet, flag *model.Flag) {
	set.Entries = append(set.Entries, model.Entry{Flag: flag, Moment: e.Now(), Given: e.Given, Key: flag.Name.Text})
}

// ProgramName is what a library calls a root command that has no name: what the binary is called by default.
func (e *Env) ProgramName() model.Name {
	name := model.Name{Known: true, Place: e.Here()}
	if e.Program.Main {
		dir, _, _ := module.SplitPathVersion(e.Program.Pkg.Path)
		name.Text = path.Base(dir)
	}
	return name
}

// RootName returns the name of a root that is executed. Programs often leave it out, or take it from os.Args.
func (e *Env) RootName(declared model.Name) model.Name {
	if declared.Given() || !declared.Known && !e.Program.Main {
		return declared
	}
	return e.ProgramName()
}

// Handle runs f as code that some command lines lead to, once they are parsed.
func (e *Env) Handle(f func()) {
	parsed := e.Parsed
	e.Parsed = true
	e.Under(e.Logic.Atom(logic.Free), func() { e.Isolated(f) })
	e.Parsed = parsed
}
