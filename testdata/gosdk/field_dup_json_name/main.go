// Two fields named "path" give one property that is required twice, and only the first field is filled.
package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/cases/internal/sdkprobe"
)

type input struct {
	Source string `json:"path"`
	Target string `json:"path"` // want `OP206 fields Source and Target share the JSON name "path"`
}

func move(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
	return nil, []string{in.Source, in.Target}, nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "move"}, move)
	sdkprobe.List(s)
	sdkprobe.Call(s, "move", `{"path":"a.txt"}`)
}
