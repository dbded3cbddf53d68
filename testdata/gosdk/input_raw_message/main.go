// A json.RawMessage field is advertised as an array of bytes, so a call that passes an object is refused.
package main

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/cases/internal/sdkprobe"
)

type input struct {
	Payload json.RawMessage `json:"payload"` // want `OP204 field Payload has the type json\.RawMessage, which is any value in JSON, but its schema says array`
}

func send(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
	return nil, in.Payload, nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "send"}, send)
	sdkprobe.List(s)
	sdkprobe.Call(s, "send", `{"payload":{"a":1}}`)
}
