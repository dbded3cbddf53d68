// AddTool panics because the output type contains itself.
package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type node struct {
	Name     string  `json:"name"`
	Children []*node `json:"children,omitempty"` // want `OP204 field Children makes type output_recursive\.node contain itself, which the reflector refuses`
}

func tree(_ context.Context, _ *mcp.CallToolRequest, _ any) (*mcp.CallToolResult, node, error) {
	return nil, node{}, nil
}

func main() {
	mcp.AddTool(mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil), &mcp.Tool{Name: "tree"}, tree)
}
