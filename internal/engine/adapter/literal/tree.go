package literal

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

// Tree is one root and all below it, as they go into the model.
type Tree struct {
	executed bool
	repeats  int // nodes whose command is in another place too
}

// Node is a command at one place in a tree.
type Node struct {
	*model.Command
	Source *Command
	// Hook is the function of the command's that is running, or nil.
	Hook eval.Value

	tree     *Tree
	above    *Node
	openings model.Openings
	taken    []eval.Value // the hooks that its own have taken from commands
	idle     bool         // its hooks have run before, and would show no more here
}

// Add adds c under its name, below parent if that is not nil.
func (t *Tree) Add(d *model.Dialect, c *Command, parent *Node) *Node {
	l := c.lib
	c.Pointer()
	n := &Node{Source: c, tree: t, above: parent, openings: c.open}
	if parent == nil {
		n.Command = l.NewCommand(d, c.Place, nil)
		if n.Claim, n.Executed = c.claim, t.executed; n.Executed {
			n.Runs, n.Nested = l.Guard, l.Parsed
		}
	} else {
		n.Command = l.NewCommand(d, c.Place, parent.Command)
		n.openings = slices.Concat(parent.openings, c.open)
	}
	if l.placed == nil {
		l.placed = map[declaration]bool{}
	}
	c.node, n.idle = n, !t.executed && l.placed[c.declaration()]
	l.placed[c.declaration()] = true
	if n.Name = n.Text(c.Field("Name")); n.Executed {
		n.Name = l.RootName(n.Name)
	}
	if n.LendsFlags = true; l.Judges() && t.executed {
		n.Intake = model.NewIntake()
	}
	return n
}

// Inherit opens the node's subcommands and its set of flags, if other code has had it or a command above it.
func (n *Node) Inherit(set *model.FlagSet) {
	for _, opening := range n.openings {
		if n.above != nil && !slices.Contains(n.Source.open, opening) {
			opening.Why = "" // it is told once, at the top
		}
		set.Open.Add(opening)
		n.ChildrenOpen.Add(opening)
	}
}

// Descend calls add for each subcommand. One that is listed twice counts twice only if the library minds that.
func (n *Node) Descend(minds bool, add func(*Command)) {
	l := n.Source.lib
	type listed struct {
		*Command
		when logic.Guard
	}
	var seen []listed
	open := n.Source.Children(func(child *Command) {
		same := func(other *Command) bool {
			return other.Value == child.Value || child.ptr != nil && other.ptr.Same(child.ptr)
		}
		for above := n; above != nil; above = above.above {
			if same(above.Source) {
				return
			}
		}
		if !minds && slices.ContainsFunc(seen, func(other listed) bool { return same(other.Command) && l.Logic.Implies(l.Guard, other.when) }) {
			return
		}
		child.Pointer()
		seen = append(seen, listed{child, l.Guard})
		if child.node != nil {
			if n.tree.repeats++; n.tree.repeats > limit.Repeats.Value {
				n.Opens(&n.ChildrenOpen, limit.Repeats.Reached)
				return
			}
		}
		add(child)
	})
	if open {
		n.Opens(&n.ChildrenOpen, "some of them are not known")
	}
}

// Opens records why a collection of n may hold more.
func (n *Node) Opens(openings *model.Openings, why string) {
	opening := n.Source.lib.OpenedBy(why)
	opening.Place = n.Place
	openings.Add(opening)
}

// Text returns the string v as a part of the command's declaration.
func (n *Node) Text(v eval.Value) model.Name {
	name := n.Source.lib.Name(v)
	name.Trace = n.Trace
	return name
}

// RunHook has call run each function that hook may be, as code of the command's.
func (n *Node) RunHook(hook eval.Value, call func(fn eval.Value, sig *ir.Type)) {
	l := n.Source.lib
	l.Do(hook, func(hook eval.Value) {
		hook = eval.Unbox(hook)
		sig, _ := l.Signature(hook)
		if sig == nil || n.idle {
			return
		}
		for above := n; above != nil; above = above.above {
			above.Source.node = above
		}
		n.Hook = hook
		l.Handle(func() { n.taken = append(n.taken, l.During(n.Intake, func() { call(hook, sig) })...) })
		n.Hook = nil
	})
}

// Judge completes the intake of a command whose tree has run, given the other hooks that run for it and the sets that it can reach.
func (n *Node) Judge(hooks []eval.Value, sets ...*model.FlagSet) {
	l := n.Source.lib
	action := n.Source.Field(l.Action)
	if hooks = slices.Concat(hooks, n.taken, []eval.Value{action}); n.Intake == nil || !l.KnownHooks(hooks...) || len(sets[0].Open) > 0 {
		n.Intake = nil
		return
	}
	n.Intake.Idle = l.OnlySays(action) || action == (eval.Nil{}) && len(n.Children) == 0
	l.ReadVariables(n.Intake, hooks, sets...)
}

// Above returns the node's parent, or nil.
func (n *Node) Above() *Node { return n.above }
