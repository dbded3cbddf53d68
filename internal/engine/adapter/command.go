package adapter

import (
	"path"
	"time"

	"golang.org/x/mod/module"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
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

// Execute tells that the program has root parse words, which are nil if the library takes the user's by itself.
func (e *Env) Execute(root *model.Command, words eval.Value) {
	if !root.Executed {
		root.Executed, root.Claimed, root.Mounted, root.Nested, root.Runs = true, true, true, e.Parsed, logic.False
	}
	if name := e.RootName(root.Name); !root.Name.Is(name.Text) {
		root.Name = name
	}
	root.Runs = e.Logic.Or(root.Runs, e.Guard)
	root.Rewritten = root.Rewritten || words != nil && e.Rewrites(words)
}

// CountPositionals makes c accept the arguments that its Positionals take, and no others.
func (e *Env) CountPositionals(c *model.Command) {
	c.Args = model.Arity{Max: len(c.Positionals)}
	for i, p := range c.Positionals {
		c.Args.Partial = c.Args.Partial || !e.Logic.Assures(c.When, p.When)
		if p.Required && len(p.Env) == 0 && !c.Args.Partial {
			c.Args.Min = i + 1
		}
		if p.Repeated {
			c.Args.Max = model.Unlimited
		}
	}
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

// Method returns the model of a method, which calls f with the tag of each struct that the receiver may point to.
// One of type t that has no tag gets that which adopt makes; see eval.Object.
func Method[T eval.Tag](t *ir.Type, adopt func(known bool) T, f func(T, *eval.Call) eval.Value) eval.Intrinsic {
	return func(c *eval.Call) eval.Value {
		return eval.Object(c.Machine, c.Args[0], t, adopt, func(tag T, _ *eval.Ptr) eval.Value { return c.OrUnknown(f(tag, c)) })
	}
}
