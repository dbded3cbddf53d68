package op

import (
	"cmp"
	"reflect"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/opspec/opschema"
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
	// input is the schema that projections bind to. It stays nil if the input has none, for a reason that is among the Defects.
	input *opschema.Schema
	// dynamicEnums point to the enums in Tool.Input whose types list values that are not known.
	dynamicEnums []string
}

// newOperation models op.New.
func (l *lib) newOperation(c *eval.Call) eval.Value {
	if len(c.Types) != 3 {
		c.Escape(c.Args...)
		return c.Lost()
	}
	spec := c.Args[0]
	t := &model.Tool{
		Library: "op", Place: model.Place{At: l.Trace.At, Trace: l.Trace}, Reached: l.InProgram, Complete: true, Defaults: true,
		Name: l.Name(l.Field(spec, "Name", nil)), Description: l.Name(l.Field(spec, "Description", nil)),
		Input: new(jsonv.Node), Claim: &model.Claim{Claimed: true}, // an operation need not be a tool, so only its own claim can fail
	}
	o := &operation{Operation: &model.Operation{Tool: t}, lib: l, spec: spec, in: c.Types[1], out: c.Types[2]}
	t.Operation = o.Operation
	o.readHints(l.Field(spec, "MCP", nil))
	o.readErrors(l.Field(spec, "Errors", nil))
	l.Model.Tools, l.Model.Operations = append(l.Model.Tools, t), append(l.Model.Operations, o.Operation)
	l.Callback(c.Args[1])
	l.Later(o.infer)
	return o
}

// Expose implements eval.Exposer.
func (o *operation) Expose(how eval.Exposure) {
	claim(&o.Claim, how)
	o.Public = o.Public || o.lib.InProgram && (how.How == eval.Escaped || how.How == eval.Used)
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

// label names the operation in a message about its projection.
func (o *operation) label() string { return cmp.Or(o.Tool.Name.Text, "…") }
