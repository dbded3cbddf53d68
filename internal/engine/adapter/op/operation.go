package op

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/gosdk"
	"github.com/opvet/opvet/internal/engine/adapter/tool"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

// operation stands for an *op.Op.
type operation struct {
	eval.Host
	*model.Operation
	lib      *lib
	spec     eval.Value
	in, out  *ir.Type
	readOnly *jsonv.Node

	inferred bool
	unusable bool // its input has no schema, for a reason that has been reported
}

func (l *lib) newOperation(c *eval.Call) eval.Value {
	if len(c.Types) != 3 {
		c.Escape(c.Args...)
		return c.Lost()
	}
	spec := c.Args[0]
	t := &model.Tool{
		Library: "op", Place: model.Place{At: l.Trace.At, Trace: l.Trace}, Reached: l.InProgram, Complete: true, Defaults: true,
		Name: l.Name(l.Field(spec, "Name", nil)), Description: l.Name(l.Field(spec, "Description", nil)),
		Input: new(jsonv.Node), Claim: &model.Claim{Claimed: true}, // it need not be a tool; the operation has the claim that counts
	}
	o := &operation{Operation: &model.Operation{Tool: t}, lib: l, spec: spec, in: c.Types[1], out: c.Types[2]}
	t.Operation = o.Operation
	o.readHints(l.Field(spec, "MCP", nil))
	o.readErrors(l.Field(spec, "Errors", nil))
	l.Model.Tools, l.Model.Operations = append(l.Model.Tools, t), append(l.Model.Operations, o.Operation)
	l.Float(c.Args[1])
	l.Later(o.infer)
	return o
}

// Expose implements eval.Exposer.
func (o *operation) Expose(how eval.Exposure) {
	claim(&o.Claim, how)
	o.Public = o.Public || o.lib.InProgram && (how.How == eval.Escaped || how.How == eval.Spared)
}

// readHints gives the tool the annotations that opmcp makes of an op.MCP.
func (o *operation) readHints(mcp eval.Value) {
	l := o.lib
	hints, encoder := jsonv.NewObject(), l.NewEncoder()
	for _, names := range [][2]string{
		{"Title", "title"}, {"ReadOnly", "readOnlyHint"}, {"Idempotent", "idempotentHint"},
		{"Destructive", "destructiveHint"}, {"OpenWorld", "openWorldHint"},
	} {
		encoder.Member(hints, names[1], eval.Field{Value: l.Field(mcp, names[0], nil)}, encoder.Any)
	}
	if len(hints.Members) > 0 {
		o.Tool.Annotations = hints
	}
	o.readOnly = l.JSON(l.Field(mcp, "ReadOnly", ir.Basic(reflect.Bool)))
}

func (o *operation) readErrors(list eval.Value) {
	l := o.lib
	items, exact := l.Exact(list)
	o.MoreErrors = !exact
	for _, item := range items {
		e := l.Load(item)
		code, message := l.Name(l.Field(e, "Code", nil)), l.Name(l.Field(e, "Message", nil))
		if exit, ok := eval.Integer(l.Field(e, "Exit", ir.Basic(reflect.Int))); ok && code.Known && message.Known {
			o.Errors = append(o.Errors, model.DomainError{Code: code.Text, Message: message.Text, Exit: exit})
		} else {
			o.MoreErrors = true
		}
	}
}

// serve models opmcp.Add.
func (l *lib) serve(c *eval.Call) eval.Value {
	c.Escape(c.Args[2])
	o, ok := c.Args[1].(*operation)
	if !ok {
		if c.Escape(c.Args[1]); l.InProgram {
			l.Model.Unseen = append(l.Model.Unseen, l.Here())
		}
		return nil
	}
	o.infer()
	t := o.Tool
	o.Claimed, o.Public, t.Registered, t.Resolves = true, o.Public || l.InProgram, true, true
	o.Served = append(o.Served, l.Here())
	l.Servers(c.Args[0], gosdk.ServerType, func(s *tool.Server) {
		s.Changes = append(s.Changes, model.Change{Tool: t, Name: t.Name, Moment: l.Now(), Place: l.Here()})
	})
	return nil
}

// infer works out the schemas. Like the run time, it waits for the first use: a patch may read
// variables that are filled after the operation is declared.
func (o *operation) infer() {
	if o.inferred {
		return
	}
	o.inferred = true
	l, t := o.lib, o.Tool
	input, ok := o.schema("input", o.in)
	if o.in.Base().IsAny() {
		input = jsonv.NewObject(jsonv.Member{Key: "type", Value: jsonv.NewString("object")})
	}
	if ok {
		input = o.patch(input)
	}
	if kind := input.Get("type"); input.Kind != jsonv.Unknown && kind.Str() != "object" && (kind.Known() || kind == nil && !input.Open) {
		ok, input = false, new(jsonv.Node)
		o.Defects = append(o.Defects, model.Defect{Kind: model.BadType, Place: t.Place, Message: fmt.Sprintf("the input of operation %q is %s, which is not a JSON object; use a struct", t.Name.Text, o.in)})
	}
	t.Input, o.unusable = input, !ok
	if !o.out.IsAny() {
		t.Output, _ = o.schema("result", o.out)
		t.Result = o.out
	}
	l.ReportFlaws(t.Input, adapter.AsInput, t.Trace)
	l.ReportFlaws(t.Output, adapter.AsOutput, t.Trace)
}

// label names the operation in a message about its projection.
func (o *operation) label() string { return cmp.Or(o.Tool.Name.Text, "…") }
