// A projection and its contract must be statically known; its functions need not be.
package main

import (
	"context"
	"os"
	"plugin"

	"github.com/google/jsonschema-go/jsonschema"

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
	root := &cobra.Command{Use: "app"}
	opcobra.Mount(root, op.CLI(declare("a"), command{
		Path: []string{os.Getenv("NAME")}, // want `OP201 Path of the projection of operation "a" is not statically known`
		Flags: flags{
			"laneKey": {Default: os.Getenv("LANE")}, // want `OP201 Flags\["laneKey"\].Default of the projection`
		},
	}), nil)
	opcobra.Mount(root, op.CLI(declare(os.Getenv("OP")), command{}), nil) // want `OP201 the name of operation "…"`
	patched := op.New(op.Spec{Name: "b", InputSchema: func(s *jsonschema.Schema) { s.Properties["laneKey"].Pattern = os.Getenv("LANES") }},
		func(context.Context, any, input) (any, error) { return nil, nil })
	opcobra.Mount(root, op.CLI(patched, command{}), nil) // want `OP201 the input schema at /properties/laneKey/pattern of operation "b"`

	loaded, _ := plugin.Open("hooks.so")
	hook, _ := loaded.Lookup("Hook")
	opcobra.Mount(root, op.CLI(declare("c"), command{
		Flags:    flags{"ticket": {Optional: true}},
		MapInput: hook.(func(context.Context, *input) error),
	}), nil)
	opcobra.Mount(root, hook.(*op.Projection[any, input, any]), nil) // want `OP201 the projection that is mounted here is not statically known`
	_ = root.Execute()
}
