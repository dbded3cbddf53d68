// The call fails output validation because a []byte field is advertised as an array but encoded as a base64 string.
package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/cases/internal/sdkprobe"
)

type output struct {
	Data []byte `json:"data"` // want `OP204 field Data has the type \[\]uint8, which is a base64 string in JSON, but its schema says array`
}

func read(_ context.Context, _ *mcp.CallToolRequest, _ any) (*mcp.CallToolResult, output, error) {
	return nil, output{Data: []byte("hello")}, nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "read"}, read)
	sdkprobe.Call(s, "read", `{}`)
}
