// A call that omits the optional "branch" is refused by RequireString, because the schema's default is not applied.
package main

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/cases/internal/mcpgoprobe"
)

func checkout(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	branch, err := req.RequireString("branch") // want `OP211 tool "checkout" always demands the argument "branch", which its schema calls optional`
	if err != nil {
		return mcp.NewToolResultError(err.Error()), nil
	}
	return mcp.NewToolResultText(branch), nil
}

func main() {
	s := server.NewMCPServer("demo", "1.0.0")
	s.AddTool(mcp.NewTool("checkout", mcp.WithString("branch", mcp.DefaultString("main"))), checkout)
	mcpgoprobe.Call(s, "checkout", `{}`)
}
