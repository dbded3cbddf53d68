// The second "id" replaces the first without complaint and inherits its place in the required list.
package main

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/cases/internal/mcpgoprobe"
)

func handle(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return mcp.NewToolResultText(req.Params.Name), nil
}

func main() {
	s := server.NewMCPServer("demo", "1.0.0")
	s.AddTool(mcp.NewTool("comment",
		mcp.WithString("id", mcp.Required(), mcp.Description("ticket")),
		mcp.WithNumber("id", mcp.Description("comment to answer")), // want `OP206 property "id" is declared twice`
	), handle)
	mcpgoprobe.List(s)
}
