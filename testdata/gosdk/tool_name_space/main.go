// With the default logger nothing is printed about the space in the name, and the tool is listed and callable.
package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/cases/internal/sdkprobe"
)

func list(_ context.Context, _ *mcp.CallToolRequest, _ any) (*mcp.CallToolResult, any, error) {
	return nil, "none", nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "list files"}, list) // want `OP203 tool name "list files" holds " ", where MCP allows only ASCII letters, digits, "_", "-" and "\."`
	sdkprobe.List(s)
	sdkprobe.Call(s, "list files", `{}`)
}
