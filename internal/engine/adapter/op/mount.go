package op

import (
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
		l.Callback(open)
		l.Expose(eval.Exposure{How: eval.Used}, c.Args[0]) // the command that is returned leads to it
		parent.ChildrenOpen.Add(l.OpenedBy("a projection that is mounted on it is not known"))
		return &eval.Unknown{NonZero: true}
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
