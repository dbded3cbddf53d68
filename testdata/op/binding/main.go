// Projections that name what their operation lacks, or spell it in a way that cannot work.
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
	opcobra.Mount(root, op.CLI(declare("a"), command{
		Path: []string{
			"job",
			"../run", // want `OP202 "../run" cannot name a command`
		},
		Positionals: []string{"tickets"}, // want `OP202 Positionals of "app job ../run" names "tickets", which is not a key`
		Flags: flags{
			"lane-key": {},                  // want `OP202 Flags of .* names "lane-key", which is not a key of operation "a"; write "laneKey"`
			"limit":    {Name: "max_count"}, // want `OP202 .* spells key "limit" as "max_count", which is not kebab-case; write "max-count"`
			"ticket":   {Inherit: true},     // want `OP202 .* inherits --ticket, but no ancestor has that persistent flag`
		},
	}), nil)
	opcobra.Mount(root, op.CLI(declare("b"), command{Positionals: []string{"argv", "limit"}}), nil)   // want `OP202 <argv> of "app b" takes all the remaining words`
	opcobra.Mount(root, op.CLI(declare("c"), command{Positionals: []string{"limit", "ticket"}}), nil) // want `OP202 required <ticket> of "app c" follows optional <limit>`
	_ = root.Execute()
}
