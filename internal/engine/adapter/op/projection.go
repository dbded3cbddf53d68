package op

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/internal/opspec/shape"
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

const nilOperation = "the projection has a nil operation"

func (l *lib) newProjection(c *eval.Call) eval.Value {
	p := &projection{Projection: &model.Projection{Place: l.Here()}, lib: l, of: c.Args[0], command: c.Args[1], closed: l.closed()}
	p.At = l.declaredAt(p.command)
	p.declared = l.read(p.command, p.At)
	l.Float(p.declared.functions...)
	l.Model.Projections = append(l.Model.Projections, p.Projection)
	switch o := p.of.(type) {
	case *operation:
		p.op, p.Operation, o.Claimed = o, o.Operation, true
		p.Name = model.Name{Text: strings.Join(p.declared.Segments(o.label()), " "), Known: true, Place: p.Place}
	case eval.Nil:
		if l.Logic.Proves(l.Guard, l.Given) {
			l.verdict("OP101", nilOperation+"; Mount panics", p.Place)
		}
	default:
		l.Escape(o)
	}
	// What is wrong wherever it is mounted shows in the package that declares it.
	l.Later(func() {
		if !p.bound {
			p.bind(func(binding.Projection) *site { return &site{Site: binding.Site{Open: true}} })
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

// bind does what opcobra does, at the site that locate describes, and records the faults.
// The table is nil if that cannot be done.
func (p *projection) bind(locate func(binding.Projection) *site) (table *binding.Command, refused bool) {
	p.bound = true
	if !p.known() {
		return nil, false
	}
	t := p.op.Tool
	at := locate(p.declared.Projection)
	contract := binding.Contract{Operation: t.Name.Text, ReadOnly: p.op.readOnly.IsTrue(), Input: shape.Of(t.Input.Value(), keysOf(t.Input)...)}
	table, faults := binding.Bind(contract, p.declared.Projection, at.Site)
	for _, fault := range faults {
		p.refuse(fault, at)
	}
	return table, len(faults) > 0
}

// known reports whether the projection can be bound, and where it cannot, says why.
func (p *projection) known() bool {
	l := p.lib
	// The program may have added to a map of flags since.
	if now := l.read(p.command, p.At); len(now.unknown) == 0 {
		p.declared = now
	}
	unknown := func(at model.Place, format string, args ...any) bool {
		if p.closed {
			l.verdict("OP201", fmt.Sprintf(format, args...)+", so neither its spellings nor its manifest entry can be checked", at)
		}
		return false
	}
	switch {
	case p.of == eval.Nil{}:
		return false
	case p.op == nil:
		return unknown(p.Place, "the operation of this projection is not statically known")
	}
	if p.op.infer(); p.op.unusable {
		return false
	}
	if part := p.op.unknownPart(); part != "" {
		return unknown(p.Place, "the %s of operation %q, which %q projects, is not statically known", part, p.op.label(), p.Name.Text)
	}
	for _, place := range p.declared.unknown {
		unknown(model.Place{At: p.declared.locate(place), Trace: p.Trace}, "%s of the projection of operation %q is not statically known", spell(place), p.op.label())
	}
	return len(p.declared.unknown) == 0
}

// spell writes a place as Go would select it.
func spell(at binding.Place) string {
	switch {
	case at.FlagField != "":
		return fmt.Sprintf("Flags[%q].%s", at.Key, at.FlagField)
	case at.Key != "":
		return fmt.Sprintf("Flags[%q]", at.Key)
	}
	return cmp.Or(at.Field, "the Command")
}

func (p *projection) refuse(fault binding.Fault, at *site) {
	l := p.lib
	trace := cmp.Or(at.trace, p.Trace)
	v := model.Verdict{
		Code: fault.Code, Message: fault.Message, Subject: fmt.Sprint(p.op.label(), fault.At),
		Parties: []model.Party{{Role: "written here", Place: model.Place{At: p.declared.locate(fault.At), Trace: trace}}},
	}
	switch {
	case fault.Other != nil:
		v.Parties = append(v.Parties, model.Party{Role: "the other spelling", Place: model.Place{At: p.declared.locate(*fault.Other), Trace: trace}})
	case fault.Inherited != nil:
		v.Parties = append(v.Parties, model.Party{Role: "the inherited flag", Place: at.inherited[*fault.Inherited]})
	case fault.Sibling != nil:
		v.Parties = append(v.Parties, model.Party{Role: "the other command", Place: at.siblings[fault.Sibling.Segment][fault.Sibling.Name].Name.Place})
	case fault.Code == "OP201" && fault.At == binding.Place{}:
		v.Parties = append(v.Parties, model.Party{Role: "the other projection", Place: model.Place{At: at.projected.Projection.At, Trace: at.projected.Trace}})
	}
	if key := p.op.Tool.Input.At("properties", fault.At.Key); key != nil {
		v.Context = []model.Party{{Role: "the key is declared here", Place: model.Place{At: l.Model.Origins[key]}}}
	}
	l.Model.Verdicts = append(l.Model.Verdicts, v)
}
