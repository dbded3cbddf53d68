package op

import (
	"cmp"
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
			l.Model.Projections = append(l.Model.Projections, &model.Projection{Place: here, Nil: true})
		}
	case l.InProgram:
		dynamic := []model.DynamicPart{{What: "the projection that is mounted here", Place: here}}
		l.Model.Projections = append(l.Model.Projections, &model.Projection{Place: here, Dynamic: dynamic})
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
	if p.bound = true; !p.known() {
		return nil
	}
	at := p.survey(parent.Command)
	table, refused := p.bind(at)
	command := p.newCommand(table, open)
	mount := &model.Mount{
		Projection: p.Projection, Command: command.Command, Table: table, MapInput: p.declared.MapInput, ExitCode: p.declared.exitCode,
		Refused: refused, Flags: map[*model.Flag]*binding.Option{}, Place: l.Here(), Moment: l.Now(),
	}
	command.Mount = mount
	if mount.Refused {
		// The command stays in the tree so that inspect shows it. Its refusals are reported already, so it is
		// attached under a condition that no proof can use, and causes no further findings.
		at.route.Placeholder = nil
		command.Local.Open.Add(model.Opening{})
		l.Under(l.Logic.Atom(logic.Lost), func() { at.route.Attach(tree{p}, table.Path, command.Command) })
		return command
	}
	p.defineFlags(mount)
	at.route.Attach(tree{p}, table.Path, command.Command)
	l.mounts[p.op.label()] = append(l.mounts[p.op.label()], mount)
	return command
}

func (p *projection) text(text string, at binding.Part) *eval.Const {
	return &eval.Const{Text: text, At: p.declared.locate(at)}
}

func (p *projection) newCommand(table *binding.Command, open eval.Value) *cobra.Command {
	l, last := p.lib, len(table.Path)-1
	var aliases []eval.Value
	for i, alias := range p.declared.Aliases {
		aliases = append(aliases, p.text(alias, binding.Part{Field: "Aliases", Index: i}))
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
		eval.Field{Name: "Use", Value: p.text(table.Path[last], binding.Part{Field: "Path", Index: last})},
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
	name := func(text string, at binding.Part) model.Name { return l.Name(p.text(text, at)) }
	define := func(flag *model.Flag, o *binding.Option) {
		mount.Flags[flag] = o
		set.Entries = append(set.Entries, model.Entry{Flag: flag, Moment: l.Now(), Given: l.Guard, Key: flag.Name.Text})
	}
	for i := range mount.Table.Options {
		o := &mount.Table.Options[i]
		if o.Positional || o.Inherit {
			continue
		}
		part := func(field string, index int) binding.Part {
			return binding.Part{Field: "Flags", Key: o.Key, FlagField: field, Index: index}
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
		none := name("", binding.Part{})
		define(&model.Flag{Name: name(automatic, binding.Part{}), Short: none, Usage: none, Type: "bool"}, nil)
	}
}
