package urfave

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

// tree is one root and all below it, as they go into the model.
type tree struct {
	lib      *Library
	executed bool
	nodes    []*node
	repeats  int // nodes whose command is in another place too
}

// node is a command at one place in a tree.
type node struct {
	*model.Command
	adapter.Inert // it is also the tag of the Context that v2 gives to its hooks
	source        *command
	ptr           *eval.Ptr
	parent        *node
	set           *model.FlagSet
	flags         []*flag
	openings      model.Openings
	idle          bool       // its hooks have run before, and would show no more here
	hook          eval.Value // the function that is running
}

func (n *node) root() *node {
	for n.parent != nil {
		n = n.parent
	}
	return n
}

// nodeOf returns the place of the command, or the context, that v points to. It is nil when that is not known.
func (l *Library) nodeOf(v eval.Value) *node {
	if s, ok := l.Load(eval.Unbox(v)).(*eval.Struct); ok {
		switch tag := s.Tag.(type) {
		case *node:
			return tag
		case *identity:
			return tag.node
		}
	}
	return nil
}

// place adds c and its subcommands. Before hooks run on the way down, since they may change what is below.
func (t *tree) place(c *command, parent *node) {
	l := t.lib
	n := &node{source: c, ptr: c.pointer(), parent: parent, openings: c.open}
	if parent == nil {
		n.Command = l.NewCommand(l.dialect, c.Place, nil)
		if n.Claim, n.Executed = c.claim, t.executed; n.Executed {
			n.Runs, n.Nested = l.Guard, l.Parsed
		}
	} else {
		n.Command = l.NewCommand(l.dialect, c.Place, parent.Command)
		n.openings = slices.Concat(parent.openings, c.open)
	}
	c.node, t.nodes = n, append(t.nodes, n)
	n.idle = !t.executed && l.placed[c.declaration()]
	l.placed[c.declaration()] = true
	n.describe()
	n.addFlags()
	n.addPositionals()
	n.describeContract()
	n.reserve()
	n.call(c.field("Before"))

	type listed struct {
		ptr  *eval.Ptr
		when logic.Guard
	}
	var seen []listed
	open := c.children(func(child *command) {
		for above := n; above != nil; above = above.parent {
			if above.ptr.Same(child.ptr) {
				return
			}
		}
		// Only a library that checks for duplicates minds one command that is listed twice.
		again := func(other listed) bool { return other.ptr.Same(child.ptr) && l.Logic.Implies(l.Guard, other.when) }
		if (!l.v2 || l.before("v2.27.1")) && slices.ContainsFunc(seen, again) {
			return
		}
		seen = append(seen, listed{child.ptr, l.Guard})
		if child.node != nil {
			if t.repeats++; t.repeats > limit.Repeats.Value {
				n.opens(&n.ChildrenOpen, limit.Repeats.Reached)
				return
			}
		}
		t.place(child, n)
	})
	if open {
		n.opens(&n.ChildrenOpen, "some of them are not known")
	}
	n.reserveHelpAlias()
}

// opens records why a collection of n may hold more.
func (n *node) opens(openings *model.Openings, why string) {
	opening := n.source.lib.OpenedBy(why)
	opening.Place = n.Place
	openings.Add(opening)
}

func (n *node) text(v eval.Value) model.Name {
	name := n.source.lib.Name(v)
	name.Trace = n.Trace
	return name
}

func (n *node) describe() {
	c, l := n.source, n.source.lib
	n.Name, n.Summary = n.text(c.field("Name")), n.text(c.field("Usage"))
	if n.Name.Is("") && n.Executed {
		n.Name = l.ProgramName()
	}
	aliases, known := l.texts(c.field("Aliases"))
	for _, alias := range aliases {
		n.Aliases = append(n.Aliases, n.text(alias))
	}
	n.MoreAliases = !known
	// v3 passes flags down, and so even a local one is in the set that the commands below can see.
	if n.set = n.Persistent; l.v2 {
		n.set = n.Local
	}
	for _, opening := range n.openings {
		if n.parent != nil && !slices.Contains(c.open, opening) {
			opening.Why = "" // it is told once, at the top
		}
		n.set.Open.Add(opening)
		n.ChildrenOpen.Add(opening)
	}
}

// texts returns those items of a slice that are known strings and always there, and whether that is all of them.
func (l *Library) texts(list eval.Value) (texts []eval.Value, all bool) {
	guard, all := l.Guard, true
	open := l.Items(list, func(v eval.Value) {
		if _, known := eval.Text(v); known && l.Guard == guard {
			texts = append(texts, v)
		} else {
			all = false
		}
	})
	return texts, all && !open
}

func (n *node) addFlags() {
	c, l := n.source, n.source.lib
	open := c.flags(func(f *flag) {
		f.bind()
		// Where nothing checks for duplicates, a definition that is listed twice does no harm.
		again := func(entry model.Entry) bool {
			return entry.Name.At == f.Name.At && l.Logic.Implies(l.Guard, entry.When)
		}
		if l.dialect.Repeated == "" && slices.ContainsFunc(n.set.Named(f.Name.Text), again) {
			return
		}
		n.flags = append(n.flags, f)
		if l.AddFlag(n.set, f.Flag); !f.complete {
			n.opens(&n.set.Open, "the aliases of a flag are not known")
		}
	})
	if open {
		n.opens(&n.set.Open, "some of them are not known")
	}
	if !l.off(c.field("AllowExtFlags")) {
		n.opens(&n.set.Open, "")
	}
}

// addPositionals lists the Arguments of v3, which have the fields of its flags.
func (n *node) addPositionals() {
	l := n.source.lib
	guard, taken := l.Guard, 0
	l.Items(n.source.field("Arguments"), func(v eval.Value) {
		box, ok := v.(*eval.Box)
		if !ok || box.Type.Base().PkgPath() != l.path {
			l.Escape(v)
			return
		}
		l.flagsOf(v, func(f *flag) {
			f.bind()
			field := func(name string) eval.Value { return l.Field(l.Load(box.Value), name, nil) }
			least, _ := eval.Integer(field("Min"))
			most, _ := eval.Integer(field("Max"))
			if f.Required {
				least = max(least, 1)
			}
			// Each takes as many words as it may. The library hands those that are left over to the action.
			if f.Required = least > 0; f.Required {
				n.Args.Min = taken + least
			}
			taken += max(most, 1)
			n.Args.Partial = n.Args.Partial || l.Guard != guard
			n.Positionals = append(n.Positionals, model.Positional{Flag: f.Flag, When: l.Guard, Repeated: most < 0 || most > 1})
		})
	})
}

// run runs the rest of the hooks of every command.
func (t *tree) run() {
	l := t.lib
	for _, n := range t.nodes {
		l.Under(n.When, func() {
			n.call(n.validator())
			for _, f := range n.flags {
				if len(n.Children) > 0 && !l.v2 && !f.Local {
					l.Callback(f.action) // it gets whichever command the flag is typed after
				} else {
					n.call(f.action)
				}
			}
			n.call(n.source.field("Action"))
			n.call(n.source.field("After"))
			for _, field := range [...]string{"ShellComplete", "BashComplete", "OnUsageError", "CommandNotFound", "ExitErrHandler"} {
				l.Callback(n.source.field(field))
			}
		})
	}
}

// call runs a hook of the command.
func (n *node) call(hook eval.Value) {
	l := n.source.lib
	l.Do(hook, func(hook eval.Value) {
		sig, _ := l.Signature(hook)
		if sig == nil || n.idle {
			return
		}
		for above := n; above != nil; above = above.parent {
			above.source.node = above
		}
		n.hook = hook
		l.Handle(func() {
			if l.v2 {
				l.Call(hook, len(sig.Results), n.context(), eval.Free())
			} else {
				l.Call(hook, len(sig.Results), &eval.Unknown{NonZero: true}, n.ptr, eval.Free())
			}
		})
		n.hook = nil
	})
}

func (n *node) context() eval.Value {
	var app, cmd eval.Value = &eval.Unknown{NonZero: true}, &eval.Unknown{NonZero: true}
	if root := n.root(); root.Executed {
		app = root.ptr
	}
	if n.source.value.Type.ShortName() == "Command" {
		cmd = n.ptr
	}
	return eval.Permanent(&eval.Struct{
		Type: adapter.StructType(n.source.lib.path, "Context"), Tag: n, Rest: eval.Free(),
		Fields: []eval.Field{{Name: "App", Value: app}, {Name: "Command", Value: cmd}},
	})
}
