// GetString returns its default without complaint because the argument is a number.
package main

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/cases/internal/mcpgoprobe"
)

type tickets struct{}

func (tickets) show(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return mcp.NewToolResultText(req.GetString("id", "none")), nil // want `OP210 tool "show" reads the argument "id" with GetString, but its schema says number`
}

func main() {
	s := server.NewMCPServer("demo", "1.0.0")
	s.AddTool(mcp.NewTool("show", mcp.WithNumber("id", mcp.Required())), tickets{}.show)
	mcpgoprobe.Call(s, "show", `{"id":42}`)
}
