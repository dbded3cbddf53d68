// The Server.AddTool method publishes a dangling $ref unchanged and validates no arguments.
package main

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/cases/internal/sdkprobe"
)

func ship(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return &mcp.CallToolResult{}, nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	s.AddTool(&mcp.Tool{
		Name:        "ship",
		InputSchema: json.RawMessage(`{"type":"object","required":["to"],"properties":{"to":{"$ref":"#/$defs/address"}}}`), // want `OP401 input schema of tool "ship": property "to": \$ref "#/\$defs/address" resolves to nothing`
	}, ship)
	sdkprobe.List(s)
	sdkprobe.Call(s, "ship", `{}`)
}
