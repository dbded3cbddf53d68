// The generic AddTool panics because a $ref names a definition that does not exist.
package main

import (
	"context"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var schema = &jsonschema.Schema{
	Type: "object",
	Defs: map[string]*jsonschema.Schema{"address": {Type: "string"}},
	Properties: map[string]*jsonschema.Schema{
		"to": {Ref: "#/$defs/Address"}, // want `OP401 input schema of tool "ship": property "to": \$ref "#/\$defs/Address" resolves to nothing`
	},
}

func ship(_ context.Context, _ *mcp.CallToolRequest, _ map[string]any) (*mcp.CallToolResult, any, error) {
	return nil, nil, nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "ship", InputSchema: schema}, ship)
}
