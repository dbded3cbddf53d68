// Package mcpgo tries a server of mcp-go.
package mcpgo

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/cases/probe"
)

// Try hands the server a request for its tools.
func Try(o *probe.Outcome, build func() *server.MCPServer) {
	reply := build().HandleMessage(context.Background(), []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`))
	o.Tools(reply.(mcp.JSONRPCResponse).Result)
}
