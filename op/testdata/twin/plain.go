package main

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"
)

type grantArgs struct {
	Name   string            `json:"name" jsonschema:"What to lease"`
	TTL    string            `json:"ttl,omitempty" jsonschema:"For how long, such as 90s"`
	Mode   string            `json:"mode,omitempty" jsonschema:"Who else may hold it"`
	Labels map[string]string `json:"labels,omitempty" jsonschema:"Labels to attach"`
}

func byHand(root *cobra.Command, server *mcp.Server, store *Store) {
	schema, err := jsonschema.For[grantArgs](nil)
	if err != nil {
		panic(err)
	}
	schema.Properties["ttl"].Default = json.RawMessage(`"1h"`)
	schema.Properties["mode"].Default = json.RawMessage(`"shared"`)
	schema.Properties["mode"].Enum = []any{"shared", "exclusive"}
	mcp.AddTool(server, &mcp.Tool{Name: "grant", Description: "Grant a lease", InputSchema: schema},
		func(ctx context.Context, _ *mcp.CallToolRequest, in grantArgs) (*mcp.CallToolResult, Lease, error) {
			ttl, err := time.ParseDuration(in.TTL)
			if err != nil {
				return nil, Lease{}, err
			}
			lease, err := store.Grant(ctx, in.Name, ttl, in.Mode, in.Labels)
			return nil, lease, err
		})

	cmd := &cobra.Command{Use: "grant <name>", Short: "Grant a lease", Args: cobra.ExactArgs(1)}
	ttl := cmd.Flags().Duration("ttl", time.Hour, "For how long")
	mode := cmd.Flags().String("mode", "shared", "Who else may hold it (one of: shared, exclusive)")
	labels := cmd.Flags().StringToString("labels", nil, "Labels to attach")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *mode != "shared" && *mode != "exclusive" {
			return fmt.Errorf("--mode must be shared or exclusive, not %q", *mode)
		}
		store, _, err := open(cmd)
		if err != nil {
			return err
		}
		lease, err := store.Grant(cmd.Context(), args[0], *ttl, *mode, *labels)
		if err != nil {
			return err
		}
		out := json.NewEncoder(cmd.OutOrStdout())
		out.SetIndent("", "  ")
		return out.Encode(lease)
	}
	root.AddCommand(cmd)
}
