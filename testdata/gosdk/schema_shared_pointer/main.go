// AddTool panics because one *Schema value appears under two properties.
package main

import (
	"context"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func move(_ context.Context, _ *mcp.CallToolRequest, _ map[string]any) (*mcp.CallToolResult, any, error) {
	return nil, nil, nil
}

func main() {
	text := &jsonschema.Schema{Type: "string"}
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{
		"from": text,
		"to":   text, // want `OP207 one \*jsonschema\.Schema is used in two places, and a schema must be a tree`
	}}
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "move", InputSchema: schema}, move)
}
