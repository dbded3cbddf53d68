package main

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opcobra"
	"github.com/opvet/opvet/op/opmcp"
)

type GrantInput struct {
	Name   string            `json:"name" jsonschema:"What to lease"`
	TTL    time.Duration     `json:"ttl,omitempty" jsonschema:"For how long" default:"1h"`
	Mode   string            `json:"mode,omitempty" jsonschema:"Who else may hold it" enum:"shared,exclusive" default:"shared"`
	Labels map[string]string `json:"labels,omitempty" jsonschema:"Labels to attach"`
}

var Grant = op.New(op.Spec{Name: "grant", Description: "Grant a lease"},
	func(ctx context.Context, s *Store, in GrantInput) (Lease, error) {
		return s.Grant(ctx, in.Name, in.TTL, in.Mode, in.Labels)
	})

var GrantCLI = op.CLI(Grant, op.Command[GrantInput, Lease]{Positionals: []string{"name"}, Confirm: op.ConfirmNever})

func withOp(root *cobra.Command, server *mcp.Server, store *Store) {
	opmcp.Add(server, Grant, store)
	opcobra.Mount(root, GrantCLI, open)
}
