// Projections that depart from their operation's contract.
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

func main() {
	root := &cobra.Command{Use: "app"}
	opcobra.Mount(root, op.CLI(declare("a"), command{Flags: flags{
		"ticket": {Optional: true}, // want `OP201 operation "a" requires key "ticket", but "app a" makes it optional and has no MapInput`
		"limit":  {Default: 0},     // want `OP201 the default of --limit of "app a" does not fit key "limit": it must be at least 1, not 0`
	}}), nil)
	opcobra.Mount(root, op.CLI(declare("b"), command{Flags: flags{
		"ticket": {Default: "t1"}, // want `OP201 operation "b" requires key "ticket", but "app b" gives it a default`
	}}), nil)
	twice := declare("c")
	opcobra.Mount(root, op.CLI(twice, command{
		Flags:    flags{"ticket": {Optional: true}, "argv": {Default: []string{"true"}}},
		MapInput: func(context.Context, *input) error { return nil },
	}), nil)
	opcobra.Mount(root, op.CLI(twice, command{Path: []string{"d"}}), nil) // want `OP201 operation "c" has two projections in one tree, "app c" and "app d"`
	_ = root.Execute()

	other := &cobra.Command{Use: "other"}
	opcobra.Mount(other, op.CLI(twice, command{}), nil)
	_ = other.Execute()
}
