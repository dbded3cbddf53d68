// Command twin has one operation, written once with op and once without. docs/op.md shows both.
// $TWIN chooses which of them it runs.
package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"
)

// Store is what the operation depends on.
type Store struct{}

// Lease is what it gives.
type Lease struct {
	ID string `json:"id"`
}

// Grant puts all that it was given into the lease, for the test to see.
func (*Store) Grant(_ context.Context, name string, ttl time.Duration, mode string, labels map[string]string) (Lease, error) {
	return Lease{fmt.Sprintf("%s %s %s %v", name, ttl, mode, labels)}, nil
}

func open(*cobra.Command) (*Store, func(), error) { return &Store{}, nil, nil }

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: "twin"}, nil)
	root := &cobra.Command{Use: "twin", SilenceUsage: true, RunE: func(cmd *cobra.Command, _ []string) error {
		return server.Run(cmd.Context(), &mcp.StdioTransport{})
	}}
	map[string]func(*cobra.Command, *mcp.Server, *Store){"op": withOp, "plain": byHand}[os.Getenv("TWIN")](root, server, &Store{})
	if root.Execute() != nil {
		os.Exit(1)
	}
}
