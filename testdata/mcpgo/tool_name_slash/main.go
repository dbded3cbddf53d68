// A name with a slash and a space is listed and callable without complaint.
package main

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/cases/internal/mcpgoprobe"
)

const area = "repos/"

func handle(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return mcp.NewToolResultText(req.Params.Name), nil
}

func main() {
	s := server.NewMCPServer("demo", "1.0.0")
	s.AddTool(mcp.NewTool(area+"list all"), handle) // want `OP203 tool name "repos/list all" holds "/", where MCP allows only ASCII letters, digits, "_", "-" and "\."`
	mcpgoprobe.List(s)
	mcpgoprobe.Call(s, "repos/list all", `{}`)
}
