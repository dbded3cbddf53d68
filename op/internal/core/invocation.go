package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime/debug"
	"strings"
	"sync"
)

// Surface is the way by which an operation was reached.
type Surface struct {
	Name string
	// Send takes the emitted lines, one at a time. If it is nil, they are dropped.
	Send func(line string) error
	// Stderr takes the stack of a panic. If it is nil, os.Stderr does.
	Stderr io.Writer

	mu     sync.Mutex // puts lines in order, and keeps late ones from following the result
	closed bool
}

// Invocation is one run of an operation.
type Invocation struct {
	Surface   *Surface
	Operation string
	outer     *Invocation // of the operation that called this one, if one did
	secrets   secrets
}

type invocationKey struct{}

// InvocationOf returns the invocation that ctx belongs to, or nil.
func InvocationOf(ctx context.Context) *Invocation {
	i, _ := ctx.Value(invocationKey{}).(*Invocation)
	return i
}

// Invoke calls steps in a new invocation of the operation. With a nil surface it shares that of the invocation around it.
//
// A panic in steps becomes an internal error, and its stack is printed. Neither shows a secret that was concealed by then.
func (o *Op[D, In, Out]) Invoke(ctx context.Context, surface *Surface, steps func(context.Context) error) (err error) {
	i := &Invocation{Surface: surface, Operation: o.Name, outer: InvocationOf(ctx)}
	switch {
	case surface != nil:
		defer surface.close()
	case i.outer != nil:
		i.Surface = i.outer.Surface
	default:
		i.Surface = &Surface{}
	}
	defer func() {
		if value := recover(); value != nil {
			stderr := cmp.Or[io.Writer](i.Surface.Stderr, os.Stderr)
			fmt.Fprintf(stderr, "panic in operation %q: %s\n\n%s\n", o.Name, i.redact(fmt.Sprint(value)), debug.Stack())
			err = o.Internal(fmt.Sprintf("operation %q panicked", o.Name))
		}
	}()
	if err = steps(context.WithValue(ctx, invocationKey{}, i)); err != nil {
		if text := i.redact(err.Error()); text != err.Error() {
			return reworded{text, err}
		}
	}
	return err
}

// Checked returns the error of a function of the program's, and panics if that is a nil pointer in disguise.
// Whether such a function has failed is anyone's guess, so it is treated as the bug that it is.
func Checked(err error) error {
	if v := reflect.ValueOf(err); v.Kind() == reflect.Pointer && v.IsNil() {
		panic(fmt.Sprintf("a nil %T was returned as an error, which is not a nil error", err))
	}
	return err
}

// Coded makes sure that the text of an error shows its code, which a wrapper may have dropped.
func Coded(err error, code string) error {
	if strings.Contains(err.Error(), code) {
		return err
	}
	return reworded{code + ": " + err.Error(), err}
}

// reworded is an error with another text.
type reworded struct {
	text  string
	cause error
}

func (e reworded) Error() string { return e.text }
func (e reworded) Unwrap() error { return e.cause }

func (s *Surface) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
}

// Emit sends a line to the surface of ctx.
func Emit(ctx context.Context, line string) error {
	i := InvocationOf(ctx)
	if err := ctx.Err(); err != nil || i == nil {
		return err
	}
	s := i.Surface
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.closed:
		return errors.New("op.Emit: the operation has already returned")
	case s.Send == nil:
		return nil
	}
	return s.Send(i.redact(line))
}
