// A slice output is advertised as an object, so with output validation on the tool's own result is refused.
package main

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/cases/internal/mcpgoprobe"
)

func names(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return mcp.NewToolResultStructuredOnly([]string{"a", "b"}), nil
}

func main() {
	s := server.NewMCPServer("demo", "1.0.0", server.WithOutputSchemaValidation())
	s.AddTool(mcp.NewTool("names", mcp.WithOutputSchema[[]string]()), names) // want `OP204 the output type \[\]string is no object, but its schema is published as one`
	mcpgoprobe.List(s)
	mcpgoprobe.Call(s, "names", `{}`)
}
