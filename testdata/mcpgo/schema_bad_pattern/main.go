// A pattern that does not compile turns off validation for the whole tool, so a call without the required argument gets through.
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

func main() {
	s := server.NewMCPServer("demo", "1.0.0", server.WithInputSchemaValidation())
	s.AddTool(mcp.NewTool("sound", mcp.WithString("code", mcp.Required(), mcp.Pattern("^[a-z]+$"))), handle)
	s.AddTool(mcp.NewTool("broken", mcp.WithString("code", mcp.Required(), mcp.Pattern("^[a-z+$"))), handle) // want `OP207 input schema of tool "broken": property "code": pattern`
	mcpgoprobe.Call(s, "sound", `{}`)
	mcpgoprobe.Call(s, "broken", `{}`)
}
