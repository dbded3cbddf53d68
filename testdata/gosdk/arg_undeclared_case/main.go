// The field stays empty because the hand-written schema says "userId", the struct says "userID", and decoding is case sensitive.
package main

import (
	"context"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/cases/internal/sdkprobe"
)

type input struct {
	UserID string `json:"userID"` // want `OP209 tool "whois" reads the argument "userID", which its schema lacks`
}

func whois(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
	return nil, "user=" + in.UserID, nil
}

func main() {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{"userId": {Type: "string"}}}
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "whois", InputSchema: schema}, whois)
	sdkprobe.Call(s, "whois", `{"userId":"u7"}`)
}
