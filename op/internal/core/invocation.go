package core

import (
	"context"
	"errors"
	"sync"
)

// Invocation is one run of an operation.
type Invocation struct {
	Surface, Operation string
	sink               *sink
}

// sink puts emitted lines in order, and keeps late ones from following the result.
type sink struct {
	mu   sync.Mutex
	send func(line string) error // nil once closed
}

type invocationKey struct{}

// Begin starts an invocation whose lines go to send, one at a time, until end is called.
func Begin(ctx context.Context, surface, operation string, send func(line string) error) (_ context.Context, end func()) {
	s := &sink{send: send}
	return context.WithValue(ctx, invocationKey{}, Invocation{surface, operation, s}), func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.send = nil
	}
}

// nested starts an invocation that shares the surface of the one around it, if any.
func nested(ctx context.Context, operation string) context.Context {
	i := InvocationOf(ctx)
	i.Operation = operation
	return context.WithValue(ctx, invocationKey{}, i)
}

// InvocationOf returns the invocation of ctx, or the zero value.
func InvocationOf(ctx context.Context) Invocation {
	i, _ := ctx.Value(invocationKey{}).(Invocation)
	return i
}

// Emit sends a line to the surface of ctx.
func Emit(ctx context.Context, line string) error {
	s := InvocationOf(ctx).sink
	if err := ctx.Err(); err != nil || s == nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.send == nil {
		return errors.New("op.Emit: the operation has already returned")
	}
	return s.send(line)
}
