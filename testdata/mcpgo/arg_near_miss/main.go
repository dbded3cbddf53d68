// No call sees its "limit" or its "chart": a helper misspells the one for all of its tools, and a handler the other.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func limit(req mcp.CallToolRequest) int { return req.GetInt("limt", 10) }

func pods(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return mcp.NewToolResultText(fmt.Sprint(limit(req))), nil
}

func nodes(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return mcp.NewToolResultText(fmt.Sprint(-limit(req))), nil
}

func install(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	chart := req.GetString("chrt", "")          // want `OP209 tool "install" reads the argument "chrt", which its schema lacks; "chart", which it declares, is never read`
	target, err := req.RequireString("cluster") // this may be the one that is named at run time
	return mcp.NewToolResultText(chart + target), err
}

func main() {
	s := server.NewMCPServer("demo", "1.0.0")
	s.AddTool(mcp.NewTool("pods", mcp.WithNumber("limit")), pods) // want `OP209 tool "pods" reads the argument "limt"`
	s.AddTool(mcp.NewTool("nodes"), nodes)
	s.AddTool(mcp.NewTool("install", mcp.WithString("chart"), mcp.WithString(os.Getenv("TARGET"))), install)
}
