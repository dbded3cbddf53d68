// AddTool panics because the jsonschema tag has an equals sign before its first space.
package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type input struct {
	City string `json:"city" jsonschema:"required,description=City to look up"` // want `OP205 the jsonschema tag of field City is a description to this reflector, which refuses one that begins with "required,description="`
}

func weather(_ context.Context, _ *mcp.CallToolRequest, _ input) (*mcp.CallToolResult, any, error) {
	return nil, nil, nil
}

func main() {
	mcp.AddTool(mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil), &mcp.Tool{Name: "weather"}, weather)
}
