// Runs cleanly: the schema comes from a file, so the branches that tidy a missing or boolean one are never taken.
package main

import (
	"context"
	_ "embed"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

//go:embed schema.json
var searchSchema []byte

func tidy(text []byte) any {
	if text == nil {
		return nil
	}
	var schema any
	if err := json.Unmarshal(text, &schema); err != nil {
		panic(err)
	}
	if _, ok := schema.(bool); ok {
		return map[string]any{}
	}
	return schema
}

func search(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return &mcp.CallToolResult{}, nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	s.AddTool(&mcp.Tool{Name: "search", InputSchema: tidy(searchSchema)}, search)
}
