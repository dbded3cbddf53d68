// One minimum= tag makes WithInputSchema print a line to standard error and publish the tool with no properties.
package main

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/cases/internal/mcpgoprobe"
)

type input struct {
	Query string `json:"query"`
	Limit int    `json:"limit" jsonschema:"minimum=1"` // want `OP205 the jsonschema tag of field Limit is a description to this reflector, which refuses one that begins with "minimum="`
}

func search(_ context.Context, _ mcp.CallToolRequest, in input) (*mcp.CallToolResult, error) {
	return mcp.NewToolResultText(in.Query), nil
}

func main() {
	s := server.NewMCPServer("demo", "1.0.0")
	s.AddTool(mcp.NewTool("search", mcp.WithInputSchema[input]()), mcp.NewTypedToolHandler(search))
	mcpgoprobe.List(s)
}
