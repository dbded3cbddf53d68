package op_test

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/opvet/opvet/op"
)

func echo[T any]() *op.Op[struct{}, T, T] {
	return op.New(op.Spec{Name: "echo"}, func(_ context.Context, _ struct{}, in T) (T, error) { return in, nil })
}

func callZero[T any]() error {
	var in T
	_, err := echo[T]().Call(context.Background(), struct{}{}, in)
	return err
}

func TestCallFillsAndValidates(t *testing.T) {
	type row struct {
		Size int `json:"size,omitempty" default:"3" minimum:"1" maximum:"9"`
	}
	type input struct {
		Rows []row             `json:"rows"`
		Env  map[string]string `json:"env"`
	}
	in := input{Rows: []row{{}, {5}}}
	out, err := echo[input]().Call(t.Context(), struct{}{}, in)
	if got := fmt.Sprint(out, in, err); got != "{[{3} {5}] map[]} {[{0} {5}] map[]} <nil>" {
		t.Errorf("got %s", got)
	}
	_, err = echo[input]().Call(t.Context(), struct{}{}, input{Rows: []row{{10}}})
	if got := fmt.Sprint(err); got != `invalid input of operation "echo": /rows/0/size must be at most 9, not 10` {
		t.Errorf("got %s", got)
	}
}

func TestUnusableTypes(t *testing.T) {
	for want, err := range map[string]error{
		"OP204 the input of operation \"echo\" is string": callZero[string](),
		"OP204 the input of operation \"echo\" has no":    callZero[struct{ C chan int }](),
		"OP205 in the input of operation \"echo\", field A: its jsonschema": callZero[struct {
			A int `jsonschema:"minimum=1"`
		}](),
		"OP205 in the input of operation \"echo\", field A: tag minimum": callZero[struct {
			A string `minimum:"1"`
		}](),
		"OP207 the default of /A": callZero[struct {
			A int `minimum:"1" default:"0"`
		}](),
	} {
		if !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestErrorsMatchByCode(t *testing.T) {
	missing := &op.Error{Code: "missing", Message: "no such job"}
	err := fmt.Errorf("t1: %w", &op.Error{Code: "missing", Message: "in other words"})
	if !errors.Is(err, missing) || errors.Is(err, &op.Error{Code: "other"}) {
		t.Error("errors do not match by code")
	}
}

func TestCallHasNoSurface(t *testing.T) {
	o := op.New(op.Spec{Name: "who"}, func(ctx context.Context, _, _ struct{}) (op.Invocation, error) {
		return op.InvocationOf(ctx), op.Emit(ctx, "dropped")
	})
	if got, err := o.Call(t.Context(), struct{}{}, struct{}{}); err != nil || got != (op.Invocation{Operation: "who"}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

// A program links only the surfaces that it imports, and the linter's share of op stays free of them all.
func TestLinking(t *testing.T) {
	const cobra, sdk, schemas = "github.com/spf13/", "github.com/modelcontextprotocol/", "jsonschema"
	const slowToStart = "santhosh-tekuri" // the validator of the opvet command
	for pkg, want := range map[string]map[string]bool{
		".":                           {cobra: false, sdk: false},
		"./opmcp":                     {cobra: false, sdk: true, slowToStart: false},
		"./opcobra":                   {cobra: true, sdk: false, slowToStart: false},
		"./testdata/mcponly":          {cobra: false, sdk: true, slowToStart: false},
		"../internal/opspec/binding":  {cobra: false, sdk: false, schemas: false},
		"../internal/opspec/opschema": {cobra: false, sdk: false, schemas: false},
	} {
		deps, err := exec.Command("go", "list", "-deps", pkg).Output()
		if err != nil {
			t.Fatal(pkg, err)
		}
		for dep, linked := range want {
			if strings.Contains(string(deps), dep) != linked {
				t.Errorf("%s links %s: got %t", pkg, dep, !linked)
			}
		}
	}
}
