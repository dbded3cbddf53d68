package op

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/model"
)

// projection stands for an *op.Projection.
type projection struct {
	eval.Host
	*model.Projection
	lib         *lib
	of, command eval.Value
	op          *operation // nil when it is nil, or not known
	declared    *declaration
	closed      bool
	bound       bool
}

// newProjection models op.CLI.
func (l *lib) newProjection(c *eval.Call) eval.Value {
	p := &projection{Projection: &model.Projection{Place: l.Here()}, lib: l, of: c.Args[0], command: c.Args[1], closed: l.closed()}
	p.At = l.declaredAt(p.command)
	p.declared = l.read(p.command, p.At)
	p.Examples, p.MoreExamples = p.declared.examples, p.declared.moreExamples
	l.Callback(p.declared.functions...)
	l.Model.Projections = append(l.Model.Projections, p.Projection)
	switch o := p.of.(type) {
	case *operation:
		p.op, p.Operation, o.Claimed = o, o.Operation, true
		p.Name = model.Name{Text: strings.Join(p.declared.Segments(o.label()), " "), Known: true, Place: p.Place}
	case eval.Nil:
		p.NilOperation = l.Logic.Proves(l.Guard, l.Given)
	default:
		l.Escape(o)
	}
	// A package that only declares the projection still learns of the refusals that do not depend on the tree.
	l.Later(func() {
		if !p.bound && p.known() {
			p.bind(&site{Site: binding.Site{Open: true}})
		}
	})
	return p
}

// declaredAt returns where the projection that is being made counts as declared, even if a wrapper calls op.CLI.
func (l *lib) declaredAt(command eval.Value) ir.Loc {
	for trace := l.Trace; trace != nil; trace = trace.Parent {
		if trace.At.Valid() && strings.HasSuffix(trace.At.Decl.File, model.ProjectionSuffix) {
			return trace.At
		}
	}
	if literal, ok := command.(*eval.Struct); ok && literal.At.Valid() && literal.At.Decl != l.Trace.At.Decl {
		return literal.At
	}
	return l.Trace.At
}

// Expose implements eval.Exposer.
func (p *projection) Expose(how eval.Exposure) {
	claim(&p.Claim, how)
	if p.op != nil {
		p.op.Expose(how)
	}
}

// bind does what opcobra.Mount does at a site, and records the refusals. The projection must be known.
func (p *projection) bind(at *site) (table *binding.Command, refused bool) {
	t := p.op.Tool
	contract := binding.Contract{Operation: t.Name.Text, ReadOnly: p.op.readOnly.IsTrue(), Input: p.op.input}
	table, refusals := binding.Bind(contract, p.declared.Projection, at.Site)
	for _, refusal := range refusals {
		p.Refusals = append(p.Refusals, p.locate(refusal, at))
	}
	return table, len(refusals) > 0
}

// known reports whether all that binding needs is known, and records the parts that are not.
func (p *projection) known() bool {
	// The program may have added to a map of flags since it called op.CLI.
	if now := p.lib.read(p.command, p.At); len(now.unknown) == 0 {
		p.declared = now
	}
	dynamic := func(at model.Place, format string, args ...any) bool {
		if p.closed {
			p.Dynamic = append(p.Dynamic, model.DynamicPart{What: fmt.Sprintf(format, args...), Place: at})
		}
		return false
	}
	switch {
	case p.of == eval.Nil{}:
		return false
	case p.op == nil:
		return dynamic(p.Place, "the operation of this projection")
	}
	if p.op.infer(); p.op.input == nil {
		return false
	}
	if part := p.op.dynamicPart(); part != "" {
		return dynamic(p.Place, "the %s of operation %q, which %q projects,", part, p.op.label(), p.Name.Text)
	}
	for _, part := range p.declared.unknown {
		dynamic(model.Place{At: p.declared.locate(part), Trace: p.Trace}, "%s of the projection of operation %q", spell(part), p.op.label())
	}
	return len(p.declared.unknown) == 0
}

// spell writes a place as Go would select it.
func spell(at binding.Part) string {
	switch {
	case at.FlagField != "":
		return fmt.Sprintf("Flags[%q].%s", at.Key, at.FlagField)
	case at.Key != "":
		return fmt.Sprintf("Flags[%q]", at.Key)
	}
	return cmp.Or(at.Field, "the Command")
}

// locate finds the places in the source that a refusal speaks of.
func (p *projection) locate(refusal binding.Refusal, at *site) model.Refusal {
	written := func(part binding.Part) model.Place {
		return model.Place{At: p.declared.locate(part), Trace: cmp.Or(at.trace, p.Trace)}
	}
	r := model.Refusal{Refusal: refusal, Written: written(refusal.At), Key: p.lib.Model.Origins[p.op.Tool.Input.At("properties", refusal.At.Key)]}
	switch {
	case refusal.Other != nil:
		r.Rival = written(*refusal.Other)
	case refusal.Inherited != nil:
		r.Rival = at.inherited[*refusal.Inherited]
	case refusal.Sibling != nil:
		for i := range at.Siblings {
			if refusal.Sibling == &at.Siblings[i] {
				r.Rival = at.route.Commands[i].Name.Place
			}
		}
	case refusal.Projected:
		r.Rival = model.Place{At: at.projected.Projection.At, Trace: at.projected.Trace}
	}
	return r
}
