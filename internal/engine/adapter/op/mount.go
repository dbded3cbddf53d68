package op

import (
	"cmp"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter/cobra"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/model"
)

// mount models opcobra.Mount.
func (l *lib) mount(c *eval.Call) eval.Value {
	open := c.Args[2]
	p, ok := c.Args[1].(*projection)
	switch here := (model.Place{At: l.Trace.At, Trace: l.Trace}); {
	case ok:
		p.Claimed = true
	case c.Args[1] == eval.Nil{}:
		if l.Logic.Proves(l.Guard, l.Given) {
			l.verdict("OP101", "the projection is nil; Mount panics", here)
		}
	case l.InProgram:
		l.verdict("OP201", "the projection that is mounted here is not statically known, so neither its spellings nor its manifest entry can be checked", here)
	}
	return l.cobra.Each(c.Args[0], func(parent *cobra.Command) eval.Value {
		if ok {
			if command := p.mountOn(parent, open); command != nil {
				return command.Pointer()
			}
		}
		l.Float(open)
		parent.ChildrenOpen.Add(l.OpenedBy("a projection that is mounted on it is not known"))
		return &eval.Unknown{Lost: true, NonZero: true}
	})
}

// mountOn adds the projection's command below parent, or returns nil if it is not known.
func (p *projection) mountOn(parent *cobra.Command, open eval.Value) *cobra.Command {
	l := p.lib
	if p.op != nil {
		p.op.Public = p.op.Public || l.InProgram
	}
	table, refused := p.bind(func(declared binding.Projection) *site { return l.survey(parent.Command, p.op.label(), declared) })
	if table == nil {
		return nil
	}
	command := p.newCommand(table, open)
	mount := &model.Mount{
		Projection: p.Projection, Command: command.Command, Table: table, MapInput: p.declared.MapInput, ExitCode: p.declared.exitCode,
		Refused: refused, Flags: map[*model.Flag]*binding.Option{}, Place: l.Here(), Moment: l.Now(),
	}
	command.Mount = mount
	if mount.Refused {
		// It stays in the tree to be seen, but as something that proves nothing further: its faults are reported.
		command.Local.Open.Add(model.Opening{})
		l.Under(l.Logic.Atom(logic.Lost), func() { p.attach(parent, table.Path, command) })
		return command
	}
	p.defineFlags(mount)
	p.attach(parent, table.Path, command)
	l.mounts[p.op.label()] = append(l.mounts[p.op.label()], mount)
	return command
}

func (p *projection) text(text string, at binding.Place) *eval.Const {
	return &eval.Const{Text: text, At: p.declared.locate(at)}
}

func (p *projection) newCommand(table *binding.Command, open eval.Value) *cobra.Command {
	l, last := p.lib, len(table.Path)-1
	var aliases []eval.Value
	for i, alias := range p.declared.Aliases {
		aliases = append(aliases, p.text(alias, binding.Place{Field: "Aliases", Index: i}))
	}
	run := &eval.Native{Run: func(c *eval.Call) eval.Value {
		c.Do(open, func(open eval.Value) {
			if open != (eval.Nil{}) {
				c.Escape(c.Call(open, 3, c.Args[0]))
			}
		})
		return c.Free()
	}}
	return l.cobra.New(p.At,
		eval.Field{Name: "Use", Value: p.text(table.Path[last], binding.Place{Field: "Path", Index: last})},
		eval.Field{Name: "Aliases", Value: l.NewSlice(aliases...)},
		eval.Field{Name: "Short", Value: p.summary()},
		eval.Field{Name: "RunE", Value: run},
	)
}

// summary is the first line of the first description that there is.
func (p *projection) summary() eval.Value {
	l := p.lib
	text := p.declared.description
	for _, fallback := range []model.Name{p.op.Tool.Description, l.Name(l.Field(l.Field(p.op.spec, "MCP", nil), "Title", nil))} {
		if text == "" && !fallback.Known {
			return eval.Lost()
		}
		text = cmp.Or(text, fallback.Text)
	}
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return eval.String(line)
}

// defineFlags puts the final spellings in the command's set, where they meet whatever the program adds later.
func (p *projection) defineFlags(mount *model.Mount) {
	l, set := p.lib, mount.Command.Local
	name := func(text string, at binding.Place) model.Name { return l.Name(p.text(text, at)) }
	define := func(flag *model.Flag, o *binding.Option) {
		mount.Flags[flag] = o
		set.Entries = append(set.Entries, model.Entry{Flag: flag, Moment: l.Now(), Given: l.Guard, Key: flag.Name.Text})
	}
	for i := range mount.Table.Options {
		o := &mount.Table.Options[i]
		if o.Positional || o.Inherit {
			continue
		}
		part := func(field string, index int) binding.Place {
			return binding.Place{Field: "Flags", Key: o.Key, FlagField: field, Index: index}
		}
		flag := &model.Flag{
			Name: name(o.Name, part("Name", 0)), Short: name(o.Short, part("Short", 0)), Usage: name(o.Description, part("Description", 0)),
			Type: o.FlagType(), Required: o.Required,
		}
		for j, alias := range o.Aliases {
			flag.Aliases = append(flag.Aliases, name(alias, part("Aliases", j)))
		}
		define(flag, o)
	}
	for _, automatic := range mount.Table.Automatic {
		none := name("", binding.Place{})
		define(&model.Flag{Name: name(automatic, binding.Place{}), Short: none, Usage: none, Type: "bool"}, nil)
	}
}

// attach adds command at a path below parent, making the groups that are missing.
func (p *projection) attach(parent *cobra.Command, path []string, command *cobra.Command) {
	l, last := p.lib, len(path)-1
	for i, segment := range path[:last] {
		next := l.reached(parent.Command, segment)
		if next == nil || !next.Name.Is(segment) {
			unsure := l.mayHold(parent.Command, segment)
			group := l.cobra.New(p.At, eval.Field{Name: "Use", Value: p.text(segment, binding.Place{Field: "Path", Index: i})})
			if unsure {
				group.Persistent.Open.Add(model.Opening{})
				group.ChildrenOpen.Add(model.Opening{})
			}
			parent.Add(group)
			next, l.groups[group.Command] = group.Command, true
		}
		parent = l.cobra.Current(next)
	}
	if group := l.reached(parent.Command, path[last]); group != nil && l.groups[group] && !command.Mount.Refused {
		for _, link := range slices.Clone(group.Children) {
			child := l.cobra.Current(link.Child)
			l.Under(link.When, func() {
				l.cobra.Current(group).Remove(child)
				command.Add(child)
			})
		}
		parent.Remove(l.cobra.Current(group))
		// Nothing is left of it to list, unless some paths keep it.
		group.StandIn = len(group.Parents) == 0
	}
	parent.Add(command)
}
