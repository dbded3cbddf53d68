// The tool has an argument for each flag of "sync" but the deprecated one, and its handler passes on those that it is sent.
package main

import (
	"context"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/spf13/pflag"
)

func main() {
	common := pflag.NewFlagSet("common", pflag.ExitOnError)
	common.String("region", "", "where to work")
	flags := pflag.NewFlagSet("sync", pflag.ExitOnError)
	flags.String("zone", "", "where to work")
	_ = flags.MarkDeprecated("zone", "use --region")
	flags.AddFlagSet(common)
	flags.AddFlagSet(common)

	var options []mcp.ToolOption
	flags.VisitAll(func(f *pflag.Flag) {
		if f.Deprecated == "" {
			options = append(options, mcp.WithString(f.Name))
		}
	})
	s := server.NewMCPServer("demo", "1")
	s.AddTool(mcp.NewTool("sync", options...), func(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var words []string
		flags.VisitAll(func(f *pflag.Flag) { words = append(words, "--"+f.Name+"="+req.GetString(f.Name, "")) })
		return mcp.NewToolResultText(strings.Join(words, " ")), nil
	})
	_ = server.ServeStdio(s)
}
