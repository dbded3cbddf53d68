package cobra

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/model"
)

// This file tells what a command's hooks take from its flags and its arguments.

// takeAll tells that the program may read any flag of the command, or of one below it.
func (c *Command) takeAll() {
	if c.lib.TakeAll() {
		return
	}
	if c.Local.Exposed, c.Persistent.Exposed = true, true; c.standsFor != nil {
		c.standsFor.takeAll()
	}
}

// reachableSets returns the sets whose flags the command's hooks can read.
func (c *Command) reachableSets() []*model.FlagSet {
	sets := []*model.FlagSet{c.Adopted}
	for _, above := range c.Lineage() {
		sets = append(sets, above.Local, above.Persistent)
	}
	return sets
}

// intakeOf runs f, which evaluates hooks for the command, and returns what they read. That is nil if not all of it is in sight.
func (c *Command) intakeOf(hooks []eval.Value, f func()) *model.Intake {
	l := c.lib
	severalWays := slices.ContainsFunc(c.Lineage(), func(above *model.Command) bool {
		return slices.ContainsFunc(above.Parents, func(link *model.Link) bool { return link.Parent != above.Parent().Parent })
	})
	if !l.Judges() || !c.root().Executed || severalWays {
		f()
		return nil
	}
	in := model.NewIntake()
	if taken := l.During(in, f); !in.All {
		l.ReadVariables(in, slices.Concat(hooks, taken), c.reachableSets()...)
	}
	return in
}

// findHiddenHook looks at what the persistent hook would have read that the command's own takes the place of.
// It does so for a command that runs that one: runner, which is the command itself or one below it.
func (c *Command) findHiddenHook(runner *Command) {
	l := c.lib
	const field = "PersistentPreRun"
	own := c.hook(field)
	if c.hides || runner.Intake == nil || runner.Intake.All || runner.Runnable != model.Yes || l.enabled("EnableTraverseRunHooks") != model.No {
		return
	}
	c.hides = true
	above := c.lastParent().nearestWith(field)
	// An empty hook is there to turn the ancestor's off.
	if above == nil || above.StandIn || l.DoesNothing(own) || !l.KnownHooks(own, above.hook(field)) {
		return
	}
	hidden, reads := above.hook(field), len(l.Model.FlagReads)
	in := runner.intakeOf([]eval.Value{hidden}, func() { runner.call(false, hidden) })
	l.Model.FlagReads = l.Model.FlagReads[:reads]
	s, ok := l.Load(c.Pointer()).(*eval.Struct)
	for _, name := range [...]string{field + "E", field} {
		if ok && in != nil && !in.All && c.field(name) == own {
			c.HiddenHook = &model.HiddenHook{Of: above.Command, Field: name, Place: model.Place{At: s.Field(name).At}, Intake: in}
		}
	}
}

// nearestWith returns c, which may be nil, or else its nearest ancestor that has a hook. It returns nil if none has.
func (c *Command) nearestWith(field string) *Command {
	for c != nil && c.hook(field) == (eval.Nil{}) {
		c = c.lastParent()
	}
	return c
}
