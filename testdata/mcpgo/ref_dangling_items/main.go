// The dangling $ref is published unchanged and turns off validation for the tool.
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
	s.AddTool(mcp.NewTool("import", mcp.WithArray("rows",
		mcp.Required(),
		mcp.Items(map[string]any{"$ref": "#/$defs/row"}), // want `OP401 input schema of tool "import": property "rows\[\]": \$ref "#/\$defs/row" resolves to nothing`
	)), handle)
	mcpgoprobe.List(s)
	mcpgoprobe.Call(s, "import", `{}`)
}
