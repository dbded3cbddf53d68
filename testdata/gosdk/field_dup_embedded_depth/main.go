// The schema takes the type of the later, embedded "id" while the decoder fills the outer one, so both a string and a number are refused.
package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/cases/internal/sdkprobe"
)

type Record struct {
	Number int `json:"id"`
}

type input struct {
	Key string `json:"id"` // want `OP206 fields Number and Key share the JSON name "id"`
	Record
}

func get(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
	return nil, in.Key, nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "get"}, get)
	sdkprobe.Call(s, "get", `{"id":"k1"}`)
	sdkprobe.Call(s, "get", `{"id":1}`)
}
