// AddTool panics on a map with int keys, although encoding/json can handle one.
package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type input struct {
	Lines map[int]string `json:"lines"` // want `OP204 field Lines has the type map\[int\]string, for which the reflector has no schema`
}

func patch(_ context.Context, _ *mcp.CallToolRequest, _ input) (*mcp.CallToolResult, any, error) {
	return nil, nil, nil
}

func main() {
	_, err := json.Marshal(input{Lines: map[int]string{1: "a"}})
	fmt.Println(err)
	mcp.AddTool(mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil), &mcp.Tool{Name: "patch"}, patch)
}
