// The later "get_item" in the table replaces the earlier one without complaint.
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

var tools = []server.ServerTool{
	{Tool: mcp.NewTool("get_item", mcp.WithDescription("read an item")), Handler: handle},
	{Tool: mcp.NewTool("get_item", mcp.WithDescription("delete an item")), Handler: handle}, // want `OP310 tool "get_item" is already registered with this server`
}

func main() {
	s := server.NewMCPServer("demo", "1.0.0")
	for _, t := range tools {
		s.AddTool(t.Tool, t.Handler)
	}
	mcpgoprobe.List(s)
}
