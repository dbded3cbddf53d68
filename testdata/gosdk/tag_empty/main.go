// AddTool panics because the jsonschema tag is empty.
package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type input struct {
	City string `json:"city" jsonschema:""` // want `OP205 field City has an empty jsonschema tag, which the reflector refuses`
}

func weather(_ context.Context, _ *mcp.CallToolRequest, _ input) (*mcp.CallToolResult, any, error) {
	return nil, nil, nil
}

func main() {
	mcp.AddTool(mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil), &mcp.Tool{Name: "weather"}, weather)
}
