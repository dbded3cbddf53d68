// The schema ignores the ",string" option that the decoder obeys, so both 7 and "7" are refused.
package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/cases/internal/sdkprobe"
)

type input struct {
	ID int64 `json:"id,string"` // want `OP204 field ID is a string in JSON because of its ",string" option, but its schema says integer`
}

func get(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
	return nil, in.ID, nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "get"}, get)
	sdkprobe.Call(s, "get", `{"id":7}`)
	sdkprobe.Call(s, "get", `{"id":"7"}`)
}
