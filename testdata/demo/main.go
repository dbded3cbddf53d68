// Demo builds, passes go vet and starts. But "app deploy" panics, and the search tool ignores per_page.
package main

import (
	"context"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/spf13/cobra"
)

func newDeploy() *cobra.Command {
	cmd := &cobra.Command{Use: "deploy", Run: func(*cobra.Command, []string) { fmt.Println("deployed") }}
	cmd.Flags().StringP("cluster", "c", "", "target cluster") // want `OP303`
	return cmd
}

func search(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	size := req.GetInt("perPage", 30) // want `OP209`
	return mcp.NewToolResultText(fmt.Sprint(size, " results")), nil
}

func serve(*cobra.Command, []string) error {
	s := server.NewMCPServer("demo", "1.0.0")
	s.AddTool(mcp.NewTool("search", mcp.WithNumber("per_page")), search)
	return server.ServeStdio(s)
}

func main() {
	root := &cobra.Command{Use: "app"}
	root.PersistentFlags().StringP("config", "c", "", "settings file")
	root.AddCommand(newDeploy(), &cobra.Command{Use: "serve", RunE: serve})
	cobra.CheckErr(root.Execute())
}
