package cobra

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
)

func (c *Command) root() *Command {
	if links := c.Ancestry(); len(links) > 0 {
		return c.lib.commands[links[len(links)-1].Parent]
	}
	return c
}

// execute runs every command of c's tree, each as if it were the one that the user typed.
func (c *Command) execute() {
	root := c.root()
	root.Claimed, root.Executed, root.Runs = true, !root.StandIn, c.lib.Logic.Or(root.Runs, c.lib.Guard)
	root.Mounted, c.lib.executed = true, true
	root.walk((*Command).describe)
	root.walk(func(c *Command) {
		if !c.ran {
			c.run()
		}
	})
}

// finish completes a command that the evaluation has not seen executed.
func (c *Command) finish() {
	if c.ran || c.StandIn {
		return
	}
	c.describe()
	// A command from another package has had its turn there, and gets another where it is executed.
	if c.At.Decl != nil && c.At.Decl.Pkg == c.lib.Program.Pkg || c.lib.Program.Main && c.Reached && !c.lib.executed {
		c.run()
	}
}

// hook returns the function that cobra calls, given a pair of fields such as RunE and Run.
func (c *Command) hook(field string) eval.Value {
	withError := c.field(field + "E")
	return c.lib.If(c.lib.Equal(withError, eval.Nil{}), c.field(field), withError)
}

// persistentHook returns the hook of the nearest command that has one.
func (c *Command) persistentHook(field string) eval.Value {
	own := c.hook(field)
	if own != (eval.Nil{}) || c.Parent() == nil {
		return own
	}
	for _, link := range c.Ancestry() {
		if parent := c.lib.commands[link.Parent]; !parent.StandIn && parent.hook(field) != (eval.Nil{}) {
			return parent.hook(field)
		}
	}
	return own
}

// variety is what tells one command from another whose callbacks do the same.
type variety struct {
	at       ir.Loc
	path     string
	executed bool
}

func maxRuns(v variety) int {
	if v.executed {
		return 4 // the same command may be in differing trees
	}
	return 1
}

func (c *Command) run() {
	l := c.lib
	c.ran = true
	// A command may build the whole tree anew, as one that writes the manual does.
	key := variety{c.At, c.Path(), c.root().Executed}
	if l.runs[key]++; c.StandIn || l.runs[key] > maxRuns(key) {
		return
	}
	hooks := []eval.Value{c.field("Args"), c.persistentHook("PersistentPreRun"), c.hook("PreRun"), c.hook("Run"), c.hook("PostRun"), c.persistentHook("PersistentPostRun")}
	if c.hook("Run") == (eval.Nil{}) {
		hooks = nil // cobra prints help instead
	}
	claimed := c.Claimed // what its own code does with it is no use of it
	defer func() { c.Claimed = claimed }()
	c.call(hooks...)
	c.call(c.field("ValidArgsFunction"))
	if hooks == nil && len(c.Children) == 0 {
		l.Float(c.hook("PersistentPreRun")) // for the children that others may add
	}
}

// call runs hooks in order, until one fails.
func (c *Command) call(hooks ...eval.Value) {
	l := c.lib
	if !slices.ContainsFunc(hooks, func(hook eval.Value) bool { return hook != eval.Nil{} }) {
		return
	}
	l.Handle(func() {
		l.pflag.Judge(func() logic.Guard {
			args := eval.Free()
			for _, hook := range hooks {
				l.Do(hook, func(hook eval.Value) {
					if hook == (eval.Nil{}) {
						return
					}
					err := l.Call(hook, 1, c.Pointer(), args, eval.Free())
					if sig, _ := l.Signature(hook); sig != nil && len(sig.Results) == 1 {
						l.Guard = l.Logic.And(l.Guard, l.Succeeded(err))
					}
				})
			}
			return l.Guard
		})
	})
}
