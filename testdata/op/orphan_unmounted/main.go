// Projections that are never mounted or have no operation, and an operation on no surface.
package main

import (
	"context"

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

var (
	forgotten = op.CLI(declare("forgotten"), command{}) // want `OP101 the projection "forgotten" is never mounted`
	unused    = declare("unused")                       // want `OP102 operation "unused" is on no surface`
	called    = declare("called")

	later    *op.Op[any, input, any]
	tooEarly = op.CLI(later, command{}) // want `OP101 the projection has a nil operation; Mount panics`
	missing  *op.Projection[any, input, any]
)

func main() {
	root := &cobra.Command{Use: "app"}
	_, _ = called.Call(context.Background(), nil, input{})
	opcobra.Mount(root, tooEarly, nil)
	opcobra.Mount(root, missing, nil) // want `OP101 the projection is nil`
	_ = root.Execute()
}
