// A number property gets an enum of strings, so with validation on neither 1 nor "1" is accepted.
package main

import (
	"context"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/cases/internal/mcpgoprobe"
)

func rank(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return mcp.NewToolResultText(fmt.Sprint(req.GetInt("priority", 0))), nil
}

func main() {
	s := server.NewMCPServer("demo", "1.0.0", server.WithInputSchemaValidation())
	s.AddTool(mcp.NewTool("rank", mcp.WithNumber("priority", mcp.Enum("1", "2"))), rank) // want `OP207 input schema of tool "rank": property "priority": enum value "1" must be of type number, not string`
	mcpgoprobe.Call(s, "rank", `{"priority":1}`)
	mcpgoprobe.Call(s, "rank", `{"priority":"1"}`)
}
