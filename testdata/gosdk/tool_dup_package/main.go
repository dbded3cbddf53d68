// The "status" tool registered by another package is replaced without complaint.
package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/cases/gosdk/tool_dup_package/builds"
	"example.com/cases/internal/sdkprobe"
)

func status(_ context.Context, _ *mcp.CallToolRequest, _ any) (*mcp.CallToolResult, any, error) {
	return nil, "server status", nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	builds.Register(s)
	mcp.AddTool(s, &mcp.Tool{Name: "status", Description: "server status"}, status) // want `OP310 tool "status" is already registered with this server`
	sdkprobe.List(s)
}
