// The schema flattens an embedded struct that the decoder nests under its JSON name, so the nested form is refused and the flat form is lost.
package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/cases/internal/sdkprobe"
)

type Paging struct {
	Limit int `json:"limit"`
}

type input struct {
	Paging `json:"paging"` // want `OP204 embedded field Paging is nested under "paging" in JSON, but its schema is flattened`
}

func list(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
	return nil, in.Limit, nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "list"}, list)
	sdkprobe.Call(s, "list", `{"paging":{"limit":5}}`)
	sdkprobe.Call(s, "list", `{"limit":5}`)
}
