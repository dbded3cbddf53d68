// An operation and a tool written by hand share a server and a name.
package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/opvet/opvet/op/opmcp"

	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opcobra"
	"github.com/spf13/cobra"
)

type input struct {
	Ticket  string   `json:"ticket"`
	LaneKey string   `json:"laneKey,omitempty"`
	Limit   int      `json:"limit,omitempty" minimum:"1"`
	Argv    []string `json:"argv,omitempty"`
}

type (
	command = op.Command[input, any]
	flags   = map[string]op.Flag
)

func declare(name string) *op.Op[any, input, any] {
	return op.New(op.Spec{Name: name}, func(context.Context, any, input) (any, error) { return nil, nil })
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool[any, any](s, &mcp.Tool{Name: "status"}, nil)
	status := declare("status") // want `OP310 tool "status" is already registered with this server`
	opmcp.Add(s, status, nil)
	opmcp.Add(s, declare("kill"), nil)
	opmcp.Add(s, declare("kill"), nil) // want `OP310 tool "kill"`
	opcobra.Mount(&cobra.Command{Use: "app"}, op.CLI(status, command{}), nil).Root().Execute()
}
