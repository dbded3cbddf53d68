// A call that follows the schema is refused because a generic getter from another package is asked for "repository", not "repo".
package main

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/cases/internal/mcpgoprobe"
	"example.com/cases/mcpgo/arg_undeclared_generic_package/params"
)

func clone(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	repo, err := params.Need[string](req, "repository") // want `OP209 tool "clone" reads the argument "repository", which its schema lacks`
	if err != nil {
		return mcp.NewToolResultError(err.Error()), nil
	}
	return mcp.NewToolResultText(repo), nil
}

func main() {
	s := server.NewMCPServer("demo", "1.0.0")
	s.AddTool(mcp.NewTool("clone", mcp.WithString("repo", mcp.Required())), clone)
	mcpgoprobe.Call(s, "clone", `{"repo":"atlas"}`)
}
