// Types and tags that give an operation no schema are reported once, and not again for its projection.
package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opcobra"
	"github.com/opvet/opvet/op/opmcp"
	"github.com/spf13/cobra"
)

type badTag struct {
	Limit int `json:"limit" minimum:"one"` // want `OP205 in the input of operation "a", field Limit: tag minimum:"one" cannot be used`
}

type badDefault struct {
	Limit int `json:"limit,omitempty" minimum:"1" default:"0"` // want `OP207 the default of /limit in the input of operation "b" does not fit: it must be at least 1, not 0`
}

type badField struct {
	Done chan bool `json:"done"` // want `OP204 the input of operation "c" has no schema: field Done has the type chan`
}

func run[In, Out any](context.Context, any, In) (out Out, err error) { return out, nil }

var (
	text = op.New(op.Spec{Name: "d"}, run[string, any])   // want `OP204 the input of operation "d" is string, which is not a JSON object`
	list = op.New(op.Spec{Name: "e"}, run[any, []string]) // want `OP204 the result of operation "e" is not a JSON object`
)

func main() {
	root := &cobra.Command{Use: "app"}
	opcobra.Mount(root, op.CLI(op.New(op.Spec{Name: "a"}, run[badTag, any]), op.Command[badTag, any]{}), nil)
	opcobra.Mount(root, op.CLI(op.New(op.Spec{Name: "b"}, run[badDefault, any]), op.Command[badDefault, any]{}), nil)
	opcobra.Mount(root, op.CLI(op.New(op.Spec{Name: "c"}, run[badField, any]), op.Command[badField, any]{}), nil)
	opcobra.Mount(root, op.CLI(text, op.Command[string, any]{}), nil)
	opcobra.Mount(root, op.CLI(op.New(op.Spec{Name: "f"}, run[any, []string]), op.Command[any, []string]{}), nil)
	opmcp.Add(mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil), list, nil)
	_ = root.Execute()
}
