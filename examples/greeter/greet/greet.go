// Package greet has one operation, which the programs beside it offer on two libraries that op knows nothing of.
package greet

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/opvet/opvet/op"
)

// Input says who to greet.
type Input struct {
	Name  string `json:"name" jsonschema:"Who to greet" minLength:"1"`
	Times int    `json:"times,omitempty" jsonschema:"How often" minimum:"1" maximum:"3" default:"1"`
}

// Result is the greeting.
type Result struct {
	Text string `json:"text"`
}

// Render writes the greeting alone.
func (r Result) Render(w io.Writer) error {
	_, err := io.WriteString(w, r.Text)
	return err
}

// ErrStranger is the domain error for a name that is not on the list.
var ErrStranger = &op.Error{Code: "stranger", Message: "not on the list", Exit: 3}

// Op greets someone with the word that it is given as its dependency.
var Op = op.New(op.Spec{Name: "greet", Description: "Greet someone", Errors: []*op.Error{ErrStranger}, MCP: op.MCP{ReadOnly: true}}, greet)

func greet(_ context.Context, word string, in Input) (Result, error) {
	if in.Name == "nobody" {
		return Result{}, fmt.Errorf("%w: %s", ErrStranger, in.Name)
	}
	return Result{strings.Repeat(word+", ", in.Times) + in.Name}, nil
}
