// Calling "stop" gives an unknown tool error because that tool value is never registered.
package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/cases/internal/sdkprobe"
)

var (
	startTool = &mcp.Tool{Name: "start"}
	stopTool  = &mcp.Tool{Name: "stop"} // want `OP102 tool "stop" is never registered with a server`
)

func handle(_ context.Context, _ *mcp.CallToolRequest, _ any) (*mcp.CallToolResult, any, error) {
	return nil, "done", nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool(s, startTool, handle)
	sdkprobe.Call(s, "stop", `{}`)
}
