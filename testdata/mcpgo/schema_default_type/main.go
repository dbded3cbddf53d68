// A string default on a boolean property is published as written and never reaches the handler.
package main

import (
	"context"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/cases/internal/mcpgoprobe"
)

func list(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return mcp.NewToolResultText(fmt.Sprint(req.GetArguments())), nil
}

func main() {
	s := server.NewMCPServer("demo", "1.0.0", server.WithInputSchemaValidation())
	s.AddTool(mcp.NewTool("list", mcp.WithBoolean("all", mcp.DefaultString("true"))), list) // want `OP207 input schema of tool "list": property "all": default "true" must be of type boolean, not string`
	mcpgoprobe.List(s)
	mcpgoprobe.Call(s, "list", `{}`)
}
