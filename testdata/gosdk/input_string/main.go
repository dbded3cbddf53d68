// AddTool panics because the input type is a string, whose schema is not an object.
package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func echo(_ context.Context, _ *mcp.CallToolRequest, text string) (*mcp.CallToolResult, any, error) {
	return nil, text, nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "echo"}, echo) // want `OP204 tool "echo" has the input type string, whose schema is not an object`
}
