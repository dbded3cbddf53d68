// The tool list cannot be encoded because a raw schema is assigned beside the structured one that NewTool set.
package main

import (
	"context"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/cases/internal/mcpgoprobe"
)

func handle(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return mcp.NewToolResultText(req.Params.Name), nil
}

func main() {
	tool := mcp.NewTool("open")
	tool.RawInputSchema = json.RawMessage(`{"type":"object"}`) // want `OP207 tool "open" has both InputSchema and RawInputSchema`
	s := server.NewMCPServer("demo", "1.0.0")
	s.AddTool(tool, handle)
	mcpgoprobe.List(s)
}
