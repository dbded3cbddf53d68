// AddTool panics because a nested struct of the input has an exported func field, omitempty or not.
package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type options struct {
	OnDone func() `json:"onDone,omitempty"` // want `OP204 field OnDone has the type func, for which the reflector has no schema`
}

type input struct {
	Options options `json:"options"`
}

func run(_ context.Context, _ *mcp.CallToolRequest, _ input) (*mcp.CallToolResult, any, error) {
	return nil, nil, nil
}

func main() {
	mcp.AddTool(mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil), &mcp.Tool{Name: "run"}, run)
}
