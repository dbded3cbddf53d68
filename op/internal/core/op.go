// Package core is the part of running an operation that every surface shares: its schemas, defaults,
// validation, encoding, emitted lines, secrets and panics.
package core

import (
	"context"
	"fmt"
	"reflect"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/opvet/opvet/internal/json/payload"
	"github.com/opvet/opvet/internal/opspec/opschema"
)

// Op is an operation's function, and its schemas, which are inferred when they are first needed.
type Op[D, In, Out any] struct {
	Name  string
	Patch func(*jsonschema.Schema)
	Func  func(context.Context, D, In) (Out, error)
	// Internal makes the error of a call that panicked. It is an *op.Error, which this package cannot import.
	Internal func(message string) error

	inferInput, compile  sync.Once
	input                contract
	result               *opschema.Schema
	secrets              bool // the input may have some
	inputErr, compileErr error
}

// Input returns the input's schema, which is all that mounting a command needs.
func (o *Op[D, In, Out]) Input() (*opschema.Schema, error) {
	o.inferInput.Do(func() { o.input, o.inputErr = inferInput(o.Name, reflect.TypeFor[In](), o.Patch) })
	return o.input.Schema, o.inputErr
}

// Result returns the result's schema once [Op.Compile] has succeeded, or nil when the operation declares no result.
func (o *Op[D, In, Out]) Result() *opschema.Schema { return o.result }

// Compile prepares both schemas. It must succeed before any method but Input and Invoke is called.
func (o *Op[D, In, Out]) Compile() error {
	o.compile.Do(func() { o.compileErr = o.compileBoth() })
	return o.compileErr
}

func (o *Op[D, In, Out]) compileBoth() error {
	input, err := o.Input()
	if err != nil {
		return err
	}
	if err := o.input.compile(); err != nil {
		return invalidSchema(o.Name, err)
	}
	o.secrets = input.HoldsSecret()
	t := reflect.TypeFor[Out]()
	if t == reflect.TypeFor[any]() {
		return nil
	}
	result, defects := opschema.Infer(runtimeTypes{}, t, opschema.Result, o.Name)
	o.result = result
	return defects.Err()
}

// Conceal keeps the secrets among some arguments out of all that the invocation of ctx reports from now on.
func (o *Op[D, In, Out]) Conceal(ctx context.Context, args any) {
	if o.secrets {
		InvocationOf(ctx).Conceal(o.input.Secrets(nil, args)...)
	}
}

// Decode gives arguments their defaults, in place, validates them, and turns them into an input.
func (o *Op[D, In, Out]) Decode(ctx context.Context, args any) (in In, faults payload.Faults) {
	o.Conceal(ctx, o.input.Fill(args))
	if faults = payload.Limits(args); faults != nil {
		return in, faults
	}
	if faults = o.input.check(args); faults != nil {
		return in, faults
	}
	return Unmarshal[In](o.input.Schema, args)
}

// Run runs the operation and validates its result.
func (o *Op[D, In, Out]) Run(ctx context.Context, deps D, in In) (Result[Out], error) {
	out, err := o.Func(ctx, deps, in)
	if err != nil {
		return Result[Out]{Value: out}, Checked(err)
	}
	result, err := newResult(o.result, out)
	if err != nil {
		return Result[Out]{}, fmt.Errorf("operation %q gave an invalid result: %w", o.Name, err)
	}
	return result, nil
}

// Call takes an input from Go through the same steps as one from a surface.
func (o *Op[D, In, Out]) Call(ctx context.Context, deps D, in In) (out Out, err error) {
	err = o.Invoke(ctx, nil, func(ctx context.Context) error {
		if err := o.Compile(); err != nil {
			return err
		}
		args, err := Arguments(o.input.Schema, &in, false)
		if err != nil {
			return fmt.Errorf("invalid input of operation %q: %w", o.Name, err)
		}
		in, faults := o.Decode(ctx, args)
		if faults != nil {
			return fmt.Errorf("invalid input of operation %q: %w", o.Name, faults)
		}
		result, err := o.Run(ctx, deps, in)
		out = result.Value
		return err
	})
	return out, err
}
