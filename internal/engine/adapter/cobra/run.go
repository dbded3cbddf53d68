package cobra

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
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
	root.Nested = c.lib.Parsed && (root.Nested || !root.Executed)
	root.Claimed, root.Executed, root.Runs = true, !root.StandIn, c.lib.Logic.Or(root.Runs, c.lib.Guard)
	root.Mounted, c.lib.executed = true, true
	root.addHelp()
	foldsCase := c.lib.enabled("EnableCaseInsensitive") == model.Yes
	root.walk(func(c *Command) {
		c.describe()
		c.FoldsCase = foldsCase
	})
	c.lib.pflag.Global().Describe(true)
	root.walkPaying(func(c *Command) {
		if !c.ran && !c.delegated() {
			c.describeContract()
		}
	})
	c.lib.BeforeParsing()
	root.walkPaying(func(c *Command) {
		if !c.ran && !c.delegated() {
			c.run()
		} else if c.action != c.hook("Run") {
			c.Intake = nil
		}
	})
	root.walkPaying(func(c *Command) {
		if holder := c.nearestWith("PersistentPreRun"); holder != nil {
			holder.findHiddenHook(c)
		}
	})
}

// delegated reports whether the command and its hooks come from other packages. It has had its turn there, and gets another in a program.
func (c *Command) delegated() bool {
	l := c.lib
	if !l.Program.Delegates || c.At.Decl == nil || c.At.Decl.Pkg == l.Program.Pkg {
		return false
	}
	s, known := l.Load(c.Pointer()).(*eval.Struct)
	return known && !l.HoldsOwnCode(s)
}

// walkPaying is walk for work that looks at each command's ancestors. It stops when the steps run out.
func (c *Command) walkPaying(visit func(*Command)) {
	const stepsPerAncestor = 10
	c.walk(func(below *Command) {
		if below.hasSteps() {
			c.lib.Spend(stepsPerAncestor * len(below.Lineage()))
			visit(below)
		}
	})
}

// hasSteps reports whether steps are left to describe and run the command. If not, nothing is taken to be missing from it.
func (c *Command) hasSteps() bool {
	if !c.lib.HasSteps() {
		c.Expose(nil, nil, eval.Exposure{How: eval.Escaped})
		return false
	}
	return true
}

// helpCommand is what SetHelpCommand was given, and when.
type helpCommand struct {
	*Command
	when logic.Guard
}

// addHelp adds the program's own help command to a root that has subcommands, as Execute does.
func (c *Command) addHelp() {
	if c.help != nil {
		c.HelpGroup = model.Name{} // whether it applies depends on the order of the two calls
	}
	if help := c.help; help != nil && !help.StandIn && len(c.Children) > 0 && len(help.Parents) == 0 {
		c.lib.Under(help.when, func() { c.Add(help.Command) })
	}
}

// initFlag models InitDefaultHelpFlag and InitDefaultVersionFlag, which define their flag at once unless the command has one.
// Once a command line is parsed, cobra has done that already.
func (c *Command) initFlag(method string) {
	l := c.lib
	var flag *model.Flag
	switch {
	case c.mayHaveRun() || c.StandIn:
	case method == "InitDefaultHelpFlag":
		flag, _ = c.builtinFlag("help", "h")
	case method == "InitDefaultVersionFlag" && l.NonEmpty(c.field("Version")) == model.Yes:
		flag = c.versionFlag()
	}
	if flag == nil || len(c.Local.Named(flag.Name.Text)) > 0 {
		return
	}
	if _, closure := l.Model.ResolveName(model.Scope{Views: append(c.inherited(), model.View{Set: c.Local, At: l.Now()})}, flag.Name.Text, ""); closure != model.Open {
		c.local.AddBuiltin(flag)
	}
}

// finish completes a command that the evaluation has not seen executed.
func (c *Command) finish() {
	if c.ran || c.StandIn {
		return
	}
	if c.describe(); c.delegated() || !c.hasSteps() {
		return
	}
	c.describeContract()
	// A command from another package has had its turn there, and gets another where it is executed,
	// or handed to code that may do so.
	if c.At.Decl != nil && c.At.Decl.Pkg == c.lib.Program.Pkg || c.lib.Program.Main && c.Reached && !c.lib.executed && len(c.root().ChildrenOpen) > 0 {
		c.run()
	}
}

// hook returns the function that cobra calls, given a pair of fields such as RunE and Run.
func (c *Command) hook(field string) eval.Value {
	withError := c.field(field + "E")
	return c.lib.If(c.lib.Equal(withError, eval.Nil{}), c.field(field), withError)
}

// persistentHooks returns the hooks of one kind that cobra calls for the command, nearest first:
// that of the nearest command that has one or, with EnableTraverseRunHooks, those of all.
func (c *Command) persistentHooks(field string) (hooks []eval.Value) {
	l := c.lib
	all := l.enabled("EnableTraverseRunHooks") != model.No
	for above := c; above != nil && (all || len(hooks) == 0); above = above.lastParent() {
		if hook := above.hook(field); hook != (eval.Nil{}) && (above == c || !above.StandIn) {
			hooks = append(hooks, hook)
		}
	}
	return hooks
}

func (c *Command) lastParent() *Command {
	if link := c.Parent(); link != nil {
		return c.lib.commands[link.Parent]
	}
	return nil
}

// variety is what tells one command from another whose callbacks do the same.
type variety struct {
	at       ir.Loc
	path     string
	executed bool
}

func (c *Command) run() {
	l := c.lib
	c.ran = true
	// Hooks run in every tree that the program executes. Elsewhere once is enough: a hook may build the
	// whole tree anew, as one that writes the manual does, and running that copy too would never end.
	key := variety{c.At, c.Path(), c.root().Executed}
	if c.StandIn || l.runs[key] && (c.madeByHook || !key.executed) {
		return
	}
	l.runs[key] = true
	before := c.persistentHooks("PersistentPreRun")
	slices.Reverse(before)
	hooks := slices.Concat([]eval.Value{c.field("Args")}, before, []eval.Value{c.hook("PreRun"), c.hook("Run"), c.hook("PostRun")}, c.persistentHooks("PersistentPostRun"))
	if c.hook("Run") == (eval.Nil{}) {
		hooks = nil // cobra prints help instead
	}
	claimed := c.Claimed // what its own code does with it is no use of it
	defer func() { c.Claimed = claimed }()
	c.action, c.LendsFlags = c.hook("Run"), l.On(c.root().field("TraverseChildren")) != model.No
	c.Intake = c.intakeOf(append(hooks, c.field("ValidArgsFunction")), func() {
		c.call(true, hooks...)
		c.call(false, c.field("ValidArgsFunction"))
	})
	if hooks != nil && !l.KnownHooks(hooks[1:]...) {
		c.Intake = nil
	} else if c.Intake != nil {
		c.Intake.Idle = l.OnlySays(c.action) || hooks == nil && len(c.Children) == 0
	}
	if hooks == nil && len(c.Children) == 0 {
		l.Callback(c.hook("PersistentPreRun")) // for the children that others may add
	}
}

// call runs hooks in order, until one fails. If validated is set, the first is the validator,
// and what the others do with the arguments is judged by what that accepts.
func (c *Command) call(validated bool, hooks ...eval.Value) {
	l := c.lib
	if !slices.ContainsFunc(hooks, func(hook eval.Value) bool { return hook != eval.Nil{} }) {
		return
	}
	l.Handle(func() {
		accepted := model.Arity{Partial: true}
		list := l.Arguments(&accepted, &c.Overrun)
		l.pflag.MarkStrict(func() logic.Guard {
			args := list.Value
			for i, hook := range hooks {
				if validated && i == 1 { // what the validator accepts is known apart from this
					list.Vague, accepted = false, c.Args
				}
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
