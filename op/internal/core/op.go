// Package core is the part of running an operation that every surface shares: its schemas, defaults,
// validation, encoding and emitted lines.
package core

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/opvet/opvet/internal/json/payload"
	"github.com/opvet/opvet/internal/json/validate"
	"github.com/opvet/opvet/internal/opspec/shape"
)

// Op is an operation's function with its lazily inferred contracts.
type Op[D, In, Out any] struct {
	name  string
	patch func(*jsonschema.Schema)
	run   func(context.Context, D, In) (Out, error)

	inferInput, compile  sync.Once
	input, output        *Contract
	inputErr, compileErr error
}

// New does no work on the types.
func New[D, In, Out any](name string, patch func(*jsonschema.Schema), run func(context.Context, D, In) (Out, error)) *Op[D, In, Out] {
	return &Op[D, In, Out]{name: name, patch: patch, run: run}
}

// InputShape is all that mounting a command needs. It is the shape of [Op.Input], but usually far cheaper.
func (o *Op[D, In, Out]) InputShape() (*shape.Shape, error) {
	if o.patch == nil {
		if s := quickShape(reflect.TypeFor[In]()); s != nil {
			if _, why := badDefault(s); why == "" {
				return s, nil
			}
		}
	}
	input, err := o.Input()
	if err != nil {
		return nil, err
	}
	return input.Shape, nil
}

// Input infers the input's contract.
func (o *Op[D, In, Out]) Input() (*Contract, error) {
	o.inferInput.Do(func() { o.input, o.inputErr = inferInput(o.name, reflect.TypeFor[In](), o.patch) })
	return o.input, o.inputErr
}

// Output is the result's contract once [Op.Compile] has succeeded, or nil when the operation declares no result.
func (o *Op[D, In, Out]) Output() *Contract { return o.output }

// Compile infers and compiles both contracts. It must succeed before Decode or Run is called.
func (o *Op[D, In, Out]) Compile() error {
	o.compile.Do(func() { o.compileErr = o.compileBoth() })
	return o.compileErr
}

func (o *Op[D, In, Out]) compileBoth() error {
	input, err := o.Input()
	if err != nil {
		return err
	}
	if err := input.compile(); err != nil {
		return fmt.Errorf("OP207 the input of operation %q: %w", o.name, err)
	}
	t := reflect.TypeFor[Out]()
	if t == reflect.TypeFor[any]() {
		return nil
	}
	if o.output, err = infer("result", o.name, t, nil); err != nil {
		return err
	}
	if err := o.output.compile(); err != nil {
		return fmt.Errorf("OP207 the result of operation %q: %w", o.name, err)
	}
	return nil
}

// Decode validates arguments that already have their defaults, and turns them into an input.
func (o *Op[D, In, Out]) Decode(args any) (in In, faults validate.Faults) {
	if faults = payload.Limits(args); faults != nil {
		return in, faults
	}
	if faults = o.input.validator.Check(args); faults != nil {
		return in, faults
	}
	return Unmarshal[In](args)
}

// Result is what an operation gave.
type Result[Out any] struct {
	Value Out
	JSON  json.RawMessage // valid against the result's schema
}

// Run runs the operation and validates its result.
func (o *Op[D, In, Out]) Run(ctx context.Context, deps D, in In) (Result[Out], error) {
	out, err := o.run(ctx, deps, in)
	if err != nil {
		return Result[Out]{Value: out}, err
	}
	if v := reflect.ValueOf(&out).Elem(); v.Kind() == reflect.Pointer && v.IsNil() {
		v.Set(reflect.New(v.Type().Elem())) // the schema is that of the element
	}
	encoded, err := o.encode(out)
	if err != nil {
		return Result[Out]{}, fmt.Errorf("operation %q gave an invalid result: %w", o.name, err)
	}
	return Result[Out]{out, encoded}, nil
}

func (o *Op[D, In, Out]) encode(out Out) (json.RawMessage, error) {
	encoded, err := Marshal(&out) // through a pointer, so that methods with a pointer receiver count
	if err != nil {
		return nil, err
	}
	value, faults := validate.Decode(encoded)
	if faults != nil {
		return nil, faults
	}
	if o.output == nil {
		return encoded, nil
	}
	value, changed := Denull(o.output.Shape, value)
	if faults := o.output.validator.Check(value); faults != nil {
		return nil, faults
	}
	if changed {
		return Marshal(value)
	}
	return encoded, nil
}

// Call takes an input from Go through the same steps as one from a surface.
func (o *Op[D, In, Out]) Call(ctx context.Context, deps D, in In) (out Out, err error) {
	if err := o.Compile(); err != nil {
		return out, err
	}
	args, err := ValueOf(&in)
	if err != nil {
		return out, fmt.Errorf("invalid input of operation %q: %w", o.name, err)
	}
	args, _ = Denull(o.input.Shape, args)
	in, faults := o.Decode(Fill(o.input.Shape, args))
	if faults != nil {
		return out, fmt.Errorf("invalid input of operation %q: %w", o.name, faults)
	}
	result, err := o.Run(nested(ctx, o.name), deps, in)
	return result.Value, err
}

// Render returns the result's document, or false when its type has none.
func (r *Result[Out]) Render() (document []byte, ok bool, err error) {
	type renderer interface{ Render(io.Writer) error }
	doc, ok := any(r.Value).(renderer)
	if !ok {
		if doc, ok = any(&r.Value).(renderer); !ok {
			return nil, false, nil
		}
	}
	var b bytes.Buffer
	if err := doc.Render(&b); err != nil {
		return nil, true, fmt.Errorf("rendering the result: %w", err)
	}
	return b.Bytes(), true, nil
}

// Absent reports whether an operation that declares no result gave none.
func (r *Result[Out]) Absent() bool { return any(r.Value) == nil }
