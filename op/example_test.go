package op_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/opvet/opvet/op"
)

func Example() {
	type Input struct {
		Word  string `json:"word" jsonschema:"What to say" minLength:"1"`
		Times int    `json:"times,omitempty" minimum:"1" maximum:"5" default:"2"`
	}
	type Result struct {
		Text string `json:"text"`
	}
	repeat := op.New(op.Spec{Name: "repeat", MCP: op.MCP{ReadOnly: true}},
		func(_ context.Context, separator string, in Input) (Result, error) {
			return Result{in.Word + strings.Repeat(separator+in.Word, in.Times-1)}, nil
		})

	fmt.Println(repeat.Call(context.Background(), "-", Input{Word: "ho"}))
	fmt.Println(repeat.Call(context.Background(), "-", Input{Word: "ho", Times: 9}))
	// Output:
	// {ho-ho} <nil>
	// {} invalid input of operation "repeat": /times must be at most 5, not 9
}
