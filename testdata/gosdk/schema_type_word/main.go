// Registration accepts the type "int", and a call that passes an integer is then refused.
package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/cases/internal/sdkprobe"
)

var schema = map[string]any{
	"type": "object",
	"properties": map[string]any{
		"count": map[string]any{"type": "int"}, // want `OP207 input schema of tool "take": property "count": type "int" is no JSON Schema type`
	},
}

func take(_ context.Context, _ *mcp.CallToolRequest, in map[string]any) (*mcp.CallToolResult, any, error) {
	return nil, in["count"], nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "take", InputSchema: schema}, take)
	sdkprobe.Call(s, "take", `{"count":3}`)
}
