package urfave

import (
	"slices"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/literal"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/model"
)

// node is a command at one place in a tree.
type node struct {
	*literal.Node
	adapter.Inert // it is also the tag of the Context that v1 and v2 give to its hooks
	lib           *Library
	parent        *node
	set           *model.FlagSet
	flags         []*flag
	args          *eval.List                   // what its Action is given
	checks        bool                         // one of its other hooks looks at arguments
	reads         map[string][]*model.FlagRead // see pair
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
		if n, isContext := s.Tag.(*node); isContext {
			return n
		}
		return l.nodes[literal.NodeOf(s.Tag)]
	}
	return nil
}

// grow adds root and all below it to t, and runs every command.
func (l *Library) grow(t *literal.Tree, root *literal.Command) {
	var nodes []*node
	var place func(c *literal.Command, parent *node, above *literal.Node)
	place = func(c *literal.Command, parent *node, above *literal.Node) {
		n := &node{Node: t.Add(l.dialect, c, above), lib: l, parent: parent}
		l.nodes[n.Node], nodes = n, append(nodes, n)
		n.describe()
		n.addFlags()
		n.addPositionals()
		n.describeContract()
		n.reserve()
		n.call(c.Field("Before")) // on the way down, since it may change what is below
		n.Descend(l.refusesNamesakes(), func(child *literal.Command) { place(child, n, n.Node) })
		n.reserveHelpAlias()
	}
	place(root, nil, nil)
	for _, n := range nodes {
		l.Under(n.When, n.run)
	}
	l.BeforeParsing()
	for _, n := range nodes {
		n.readVariables()
	}
}

// off reports whether a bool field is known to be false.
func (l *Library) off(v eval.Value) bool { return l.On(v) == model.No }

func (n *node) describe() {
	c, l := n.Source, n.lib
	n.Summary = n.Text(c.Field("Usage"))
	aliases, known := l.aliases(c)
	for _, alias := range aliases {
		n.Aliases = append(n.Aliases, n.Text(alias))
	}
	n.MoreAliases = !known
	// v3 passes flags down, and so even a local one is in the set that the commands below can see.
	if n.set = n.Persistent; l.v2 {
		n.set = n.Local
	}
	n.Inherit(n.set)
}

// aliases returns the known aliases of a command, and whether that is all of them.
func (l *Library) aliases(c *literal.Command) (aliases []eval.Value, all bool) {
	aliases, all = l.texts(c.Field("Aliases"))
	if !l.v1 {
		return aliases, all
	}
	short := c.Field("ShortName")
	if l.Name(short).Given() {
		aliases = slices.Insert(aliases, 0, short)
	}
	return aliases, all && l.Name(short).Known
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
	c, l := n.Source, n.lib
	open := l.eachFlag(c, func(f *flag) {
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
			n.Opens(&n.set.Open, "the aliases of a flag are not known")
		}
	})
	if open {
		n.Opens(&n.set.Open, "some of them are not known")
	}
	if !l.off(c.Field("AllowExtFlags")) {
		n.Opens(&n.set.Open, "")
	}
}

// addPositionals lists the Arguments of v3, which have the fields of its flags.
func (n *node) addPositionals() {
	l := n.lib
	guard, taken := l.Guard, 0
	l.Items(n.Source.Field("Arguments"), func(v eval.Value) {
		box, ok := v.(*eval.Box)
		if !ok || box.Type.Base().PkgPath() != l.Path {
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

// run runs the rest of the command's hooks.
func (n *node) run() {
	l := n.lib
	n.call(n.validator())
	for _, f := range n.flags {
		if len(n.Children) > 0 && !l.v2 && !f.Local {
			l.Callback(f.action) // it gets whichever command the flag is typed after
		} else {
			n.call(f.action)
		}
	}
	acting := l.acting
	if l.acting = nil; n.unchecked() {
		l.acting = n
	}
	n.call(n.Source.Field("Action"))
	l.acting = acting
	n.call(n.Source.Field("After"))
	for _, field := range [...]string{"ShellComplete", "BashComplete", "OnUsageError", "CommandNotFound", "ExitErrHandler"} {
		l.Callback(n.Source.Field(field))
	}
}

// call runs a hook of the command.
func (n *node) call(hook eval.Value) {
	l := n.lib
	n.RunHook(hook, func(hook eval.Value, sig *ir.Type) {
		hooked := l.hooked
		defer func() { l.hooked = hooked }()
		if l.hooked = n; l.acting == n {
			n.args = l.AnyArguments(&n.Overrun)
		}
		if l.v2 {
			l.Call(hook, len(sig.Results), n.context(), eval.Free())
		} else {
			l.Call(hook, len(sig.Results), &eval.Unknown{NonZero: true}, n.Source.Pointer(), eval.Free())
		}
	})
}

func (n *node) context() eval.Value {
	var app, cmd eval.Value = &eval.Unknown{NonZero: true}, &eval.Unknown{NonZero: true}
	if root := n.root(); root.Executed {
		app = root.Source.Pointer()
	}
	if n.Source.Value.Type.ShortName() == "Command" {
		cmd = n.Source.Pointer()
	}
	if n.lib.v1 {
		app, cmd = n.contextV1()
	}
	return eval.Permanent(&eval.Struct{
		Type: adapter.StructType(n.lib.Path, "Context"), Tag: n, Rest: eval.Free(),
		Fields: []eval.Field{{Name: "App", Value: app}, {Name: "Command", Value: cmd}},
	})
}
