// The handler falls back to its default because it reads "max_results" while the schema declares "limit".
package main

import (
	"context"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/cases/internal/mcpgoprobe"
)

func searchTool() (mcp.Tool, server.ToolHandlerFunc) {
	tool := mcp.NewTool("search", mcp.WithNumber("limit"))
	return tool, func(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		limit := req.GetInt("max_results", 10) // want `OP209 tool "search" reads the argument "max_results", which its schema lacks`
		return mcp.NewToolResultText(fmt.Sprint(limit)), nil
	}
}

func main() {
	s := server.NewMCPServer("demo", "1.0.0")
	s.AddTool(searchTool())
	mcpgoprobe.Call(s, "search", `{"limit":3}`)
}
