package op

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/opvet/opvet/internal/json/payload"
	"github.com/opvet/opvet/internal/opspec/opschema"
	"github.com/opvet/opvet/op/internal/core"
)

// This file, with Op.Spec, is all that a surface needs. Package opmcp uses nothing else.

// Schemas are the JSON Schemas that a surface publishes for an operation.
type Schemas struct {
	Input  json.RawMessage
	Result json.RawMessage // nil when the operation declares no result
}

// Schemas returns the operation's schemas, or the reason why its types have none.
func (o *Op[D, In, Out]) Schemas() (Schemas, error) {
	if err := o.core.Compile(); err != nil {
		return Schemas{}, err
	}
	input, _ := o.core.Input() // Compile has checked it
	schemas := Schemas{Input: opschema.Marshal(input.Published())}
	if result := o.core.Result(); result != nil {
		schemas.Result = opschema.Marshal(result.Published())
	}
	return schemas, nil
}

// Request is a call that has arrived on some surface.
type Request struct {
	// Surface is what [InvocationOf] reports: "mcp" for a tool, "cli" for a command, or a name of your own.
	Surface string
	// Arguments is a JSON object. Nothing, or null, counts as an empty one.
	Arguments json.RawMessage
	// Emit, if set, is given the lines of [Emit], one at a time and only until the call returns.
	Emit func(line string) error
}

// Reply is the outcome of a call that succeeded.
type Reply[Out any] struct {
	Value Out
	// JSON is valid against the result's schema. It is nil when an operation that declares no result gave none.
	JSON json.RawMessage
	// Text is the document that Value renders, or else JSON. On the surface "cli" it is just what
	// opcobra would print, so it may be a table, and it ends in a newline.
	Text string
}

// CallJSON does all that a surface has to: it gives the arguments their defaults, validates them, runs the
// operation, and validates and renders its result.
//
// The text of its error is fit to show to the caller: it has the error's code, if there is one, and no secret.
// [ErrorOf] gives the same as data. Refused arguments have the code [CodeInvalidInput], and a panic has [CodeInternal].
func (o *Op[D, In, Out]) CallJSON(ctx context.Context, deps D, request Request) (reply Reply[Out], err error) {
	err = o.core.Invoke(ctx, &core.Surface{Name: request.Surface, Send: request.Emit}, func(ctx context.Context) error {
		in, err := o.decode(ctx, request.Arguments)
		if err != nil {
			return err
		}
		result, err := o.core.Run(ctx, deps, in)
		if err != nil {
			return err
		}
		show := result.Text
		if request.Surface == "cli" {
			show = result.Printed
		}
		text, err := show()
		if reply.Value, reply.Text = result.Value, string(text); !result.Absent() {
			reply.JSON = result.JSON
		}
		return err
	})
	if err != nil {
		return Reply[Out]{}, core.Coded(err, ErrorOf(err).Code)
	}
	return reply, nil
}

func (o *Op[D, In, Out]) decode(ctx context.Context, arguments json.RawMessage) (in In, err error) {
	if err := o.core.Compile(); err != nil {
		return in, err
	}
	var args any
	var faults payload.Faults
	if len(arguments) > 0 {
		args, faults = payload.Decode(arguments)
	}
	if faults != nil {
		faults[0].Message = faults[0].Redacted // a syntax error quotes a character, which may be from a secret
	} else {
		if args == nil {
			args = map[string]any{}
		}
		in, faults = o.core.Decode(ctx, args)
	}
	if faults != nil {
		return in, &Error{Code: CodeInvalidInput, Message: faults.Error(), Exit: 2}
	}
	return in, nil
}

// ErrorOf describes any error as a surface reports it, and returns nil for nil. The Code is that of the
// domain error that err wraps, or empty if it wraps none. The Message is all of err's text but a leading code.
// The Exit is from 1 to 255.
func ErrorOf(err error) *Error {
	if err == nil {
		return nil
	}
	described := &Error{Message: err.Error(), Exit: 1}
	if domain, _ := errors.AsType[*Error](err); domain != nil {
		described.Code, described.Message = domain.Code, strings.TrimPrefix(err.Error(), domain.Code+": ")
		if domain.Exit > 1 && domain.Exit <= 255 {
			described.Exit = domain.Exit
		}
	}
	return described
}
