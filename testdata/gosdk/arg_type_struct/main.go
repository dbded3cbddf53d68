// A call that follows the hand-written schema fails to decode because the struct holds the string property in an int.
package main

import (
	"context"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/cases/internal/sdkprobe"
)

type input struct {
	Issue int `json:"issue"` // want `OP210 tool "show" reads the argument "issue" into a field of type int, but its schema says string`
}

func show(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
	return nil, in.Issue, nil
}

func main() {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{"issue": {Type: "string"}}}
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "show", InputSchema: schema}, show)
	sdkprobe.Call(s, "show", `{"issue":"12"}`)
}
