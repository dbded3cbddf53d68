// The array is published without items and, even with validation on, accepts elements of any type.
package main

import (
	"context"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/cases/internal/mcpgoprobe"
)

func label(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return mcp.NewToolResultText(fmt.Sprint(req.GetStringSlice("labels", nil))), nil
}

func main() {
	s := server.NewMCPServer("demo", "1.0.0", server.WithInputSchemaValidation())
	s.AddTool(mcp.NewTool("label", mcp.WithArray("labels")), label) // want `OP208 input schema of tool "label": property "labels": an array without "items" makes OpenAI's API refuse the tool`
	mcpgoprobe.List(s)
	mcpgoprobe.Call(s, "label", `{"labels":["a",1,{}]}`)
}
