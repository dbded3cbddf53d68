// Calling "unlock" gives a tool not found error because its constructor is never passed to AddTool.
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

func lockTool() (mcp.Tool, server.ToolHandlerFunc) {
	return mcp.NewTool("lock"), handle
}

func unlockTool() (mcp.Tool, server.ToolHandlerFunc) {
	return mcp.NewTool("unlock"), handle // want `OP102 tool "unlock" is never registered with a server`
}

func main() {
	s := server.NewMCPServer("demo", "1.0.0")
	s.AddTool(lockTool())
	mcpgoprobe.Call(s, "unlock", `{}`)
}
