// Registration succeeds, but a call with the one declared property is refused because required names another.
package main

import (
	"context"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/cases/internal/sdkprobe"
)

var schema = &jsonschema.Schema{
	Type:       "object",
	Properties: map[string]*jsonschema.Schema{"path": {Type: "string"}},
	Required:   []string{"file"}, // want `OP207 input schema of tool "open": required names "file", which is not among the properties`
}

func open(_ context.Context, _ *mcp.CallToolRequest, in map[string]any) (*mcp.CallToolResult, any, error) {
	return nil, in["path"], nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "open", InputSchema: schema}, open)
	sdkprobe.Call(s, "open", `{"path":"a.txt"}`)
}
