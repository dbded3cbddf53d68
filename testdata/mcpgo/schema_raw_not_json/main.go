// Registration succeeds, but a trailing comma in one raw schema makes the whole tool list impossible to encode.
package main

import (
	"context"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/cases/internal/mcpgoprobe"
)

const schema = `{"type":"object","properties":{"path":{"type":"string"},}}` // want `OP207 the schema is not valid JSON: not JSON: a comma before the closing bracket`

func handle(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return mcp.NewToolResultText(req.Params.Name), nil
}

func main() {
	s := server.NewMCPServer("demo", "1.0.0")
	s.AddTool(mcp.NewTool("ping"), handle)
	s.AddTool(mcp.NewToolWithRawSchema("open", "open a file", json.RawMessage(schema)), handle)
	mcpgoprobe.List(s)
}
