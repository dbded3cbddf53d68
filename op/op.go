package op

import (
	"context"
	"fmt"
	"io"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/opvet/opvet/op/internal/core"
)

// Spec describes an operation.
type Spec struct {
	Name        string // of the MCP tool
	Description string // its first line is the command's summary
	Errors      []*Error
	MCP         MCP
	// InputSchema patches the inferred schema. It is called once.
	InputSchema func(*jsonschema.Schema)
}

// MCP holds the tool's title and its hints to clients.
type MCP struct {
	Title string
	// ReadOnly also spares the command its confirmation; see [ConfirmAuto].
	ReadOnly, Idempotent   bool
	Destructive, OpenWorld *bool
}

// Error is a domain error: a failure that callers can tell by its code on every surface.
// Return it as it is, or wrap it to add detail.
type Error struct {
	Code, Message string
	Exit          int // the command's exit status; 0 means 1
}

// The codes of the failures that every operation can have.
const (
	CodeInvalidInput = "invalid_input" // the request was refused, and the operation did not run
	CodeInternal     = "internal"      // the call panicked, and its stack is on standard error
)

// Error returns "code: message".
func (e *Error) Error() string {
	if e.Code == "" || e.Message == "" {
		return e.Code + e.Message
	}
	return e.Code + ": " + e.Message
}

// Is makes [errors.Is] match domain errors by their code.
func (e *Error) Is(target error) bool {
	t, ok := target.(*Error)
	return ok && t != nil && e != nil && t.Code != "" && t.Code == e.Code
}

// Renderer is a result that has a form for people. It is what a command prints without --json, and the text
// of the MCP result. A result that is no Renderer is shown as JSON, except that a command prints a list of records as a table.
type Renderer interface {
	Render(io.Writer) error
}

// Op is an operation that needs dependencies D, takes In and gives Out. It is safe for concurrent use.
type Op[D, In, Out any] struct {
	spec Spec
	core core.Op[D, In, Out]
}

// New declares an operation. Its schemas are inferred when it is first used, so declaring it costs a program's start next to nothing.
func New[D, In, Out any](spec Spec, run func(context.Context, D, In) (Out, error)) *Op[D, In, Out] {
	if run == nil {
		panic(fmt.Sprintf("op.New: operation %q has a nil function", spec.Name))
	}
	return &Op[D, In, Out]{spec, core.Op[D, In, Out]{Name: spec.Name, Patch: spec.InputSchema, Func: run, Internal: internalError}}
}

func internalError(message string) error { return &Error{Code: CodeInternal, Message: message} }

// Spec returns what the operation was declared with.
func (o *Op[D, In, Out]) Spec() Spec { return o.spec }

// Core is how opcobra reaches the operation. It is not for other packages.
func (o *Op[D, In, Out]) Core() *core.Op[D, In, Out] { return &o.core }

// Call runs the operation from Go, as a surface would: the input and the result are validated, and a panic becomes an error.
//
// A zero in the input stays zero. Only a nil pointer, slice or map counts as absent and gets its default, and so does
// a zero that the schema refuses. To get the other defaults too, start from [Op.Defaults].
func (o *Op[D, In, Out]) Call(ctx context.Context, deps D, in In) (Out, error) {
	return o.core.Call(ctx, deps, in)
}

// Defaults returns the input in which every key has its default, and the keys without one are zero.
// If the operation's types have no schema it returns the zero input, and [Op.Call] says why.
func (o *Op[D, In, Out]) Defaults() (in In) {
	if s, err := o.core.Input(); err == nil {
		in, _ = core.Unmarshal[In](s, s.Fill(map[string]any{}))
	}
	return in
}

// Invocation says how an operation was reached.
type Invocation struct {
	Surface   string // "cli", "mcp" or another [Request.Surface]; "" when only [Op.Call] was used
	Operation string
}

// InvocationOf returns the invocation that ctx belongs to, or the zero value outside any.
func InvocationOf(ctx context.Context) Invocation {
	i := core.InvocationOf(ctx)
	if i == nil {
		return Invocation{}
	}
	return Invocation{i.Surface.Name, i.Operation}
}

// Emit reports a line, without its newline, while the operation runs.
//
// A command prints it: on stdout, on stderr under --json, and as an event under --ndjson. Over MCP it is
// a progress notification, which only clients that ask for progress get; what every caller needs belongs in
// the result. With no surface the line is dropped. A secret of the input is redacted from it.
//
// Emit is safe for concurrent use. It fails when ctx is done, the line cannot be sent or the operation has returned.
func Emit(ctx context.Context, line string) error { return core.Emit(ctx, line) }
