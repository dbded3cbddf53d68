// Command hauler is a small build queue for Unix, with a command line and an MCP server.
//
// Each operation is written once, in name.go, and spelled as a command in name.cli.go.
package main

import (
	"context"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/opvet/opvet/examples/hauler/queue"
	"github.com/opvet/opvet/op/opcobra"
	"github.com/opvet/opvet/op/opmcp"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := newRoot().ExecuteContext(ctx)
	stop()
	os.Exit(opcobra.ExitCode(err))
}

func newRoot() *cobra.Command {
	root := &cobra.Command{Use: "hauler", Short: "Queue commands and run them in order", SilenceUsage: true}
	root.PersistentFlags().String("state", "", "The queue's `folder` (default $HAULER_STATE, or hauler in the user's cache folder)")

	opcobra.Mount(root, RequestCLI, open)
	opcobra.Mount(root, StatusCLI, open)
	opcobra.Mount(root, AwaitCLI, open)
	opcobra.Mount(root, ResultCLI, open)
	opcobra.Mount(root, KillCLI, open)
	opcobra.Mount(root, LastCLI, open)
	opcobra.Mount(root, LogCLI, open)

	// Commands written by hand stand beside the projections.
	root.AddCommand(
		&cobra.Command{Use: "mcp", Short: "Serve the operations over stdio", Args: cobra.NoArgs, RunE: serve},
		&cobra.Command{Use: "work <ticket>", Hidden: true, Args: cobra.ExactArgs(1), RunE: work},
	)
	return root
}

// open gives an operation its dependency. It runs only once the arguments are valid.
func open(cmd *cobra.Command) (*queue.Queue, func(), error) {
	dir, err := cmd.Flags().GetString("state")
	if err != nil {
		return nil, nil, err
	}
	if dir == "" {
		dir = os.Getenv("HAULER_STATE")
	}
	if dir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return nil, nil, err
		}
		dir = filepath.Join(cache, "hauler")
	}
	q, err := queue.Open(dir)
	return q, nil, err
}

func serve(cmd *cobra.Command, _ []string) error {
	q, _, err := open(cmd)
	if err != nil {
		return err
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "hauler", Version: "1.0.0"}, nil)
	opmcp.Add(server, Request, q)
	opmcp.Add(server, Status, q)
	opmcp.Add(server, Await, q)
	opmcp.Add(server, Result, q)
	opmcp.Add(server, Kill, q)
	opmcp.Add(server, Last, q)
	opmcp.Add(server, Log, q)
	return server.Run(cmd.Context(), &mcp.StdioTransport{})
}

func work(cmd *cobra.Command, args []string) error {
	q, _, err := open(cmd)
	if err != nil {
		return err
	}
	return q.Work(cmd.Context(), args[0])
}
