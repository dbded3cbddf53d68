// The handler panics on a call that omits the optional "note", because it asserts the type without checking.
package main

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/cases/internal/mcpgoprobe"
)

func main() {
	s := server.NewMCPServer("demo", "1.0.0")
	s.AddTool(mcp.NewTool("close", mcp.WithString("note")),
		func(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			note := req.GetArguments()["note"].(string) // want `OP211 tool "close" always demands the argument "note", which its schema calls optional`
			return mcp.NewToolResultText(note), nil
		})
	mcpgoprobe.Call(s, "close", `{"note":"fixed"}`)
	mcpgoprobe.Call(s, "close", `{}`)
}
