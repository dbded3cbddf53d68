// The Server.AddTool method panics because, unlike the generic function, it infers no input schema.
package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func ping(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return &mcp.CallToolResult{}, nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	s.AddTool(&mcp.Tool{Name: "ping"}, ping) // want `OP207 tool "ping" has no input schema, and the method AddTool infers none`
}
