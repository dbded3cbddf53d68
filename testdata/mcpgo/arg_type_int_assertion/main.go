// The handler panics because an integer argument arrives as a float64, not an int.
package main

import (
	"context"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/cases/internal/mcpgoprobe"
)

func page(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	args := req.GetArguments()
	n := args["page"].(int) // want `OP210 tool "page" reads the argument "page" as int, but it arrives as a float64`
	return mcp.NewToolResultText(fmt.Sprint(n)), nil
}

func main() {
	s := server.NewMCPServer("demo", "1.0.0")
	s.AddTool(mcp.NewTool("page", mcp.WithInteger("page", mcp.Required())), page)
	mcpgoprobe.Call(s, "page", `{"page":2}`)
}
