// AddTool panics because the pattern uses a lookahead, which Go's regexp package rejects.
package main

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const schema = `{"type":"object","properties":{"name":{"type":"string","pattern":"^(?!tmp).+$"}}}` // want `OP207 input schema of tool "create": property "name": Go's regexp refuses pattern`

func create(_ context.Context, _ *mcp.CallToolRequest, _ map[string]any) (*mcp.CallToolResult, any, error) {
	return nil, nil, nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "create", InputSchema: json.RawMessage(schema)}, create)
}
