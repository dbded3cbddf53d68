// Package mcpgo tries a server of mcp-go.
package mcpgo

import (
	"context"

	"example.com/cases/probe"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// Try asks the server for all that it offers.
func Try(o *probe.Outcome, build func() *server.MCPServer) {
	s := build()
	list := func(what string) any {
		// A server without any of a kind answers with an error.
		reply, _ := s.HandleMessage(context.Background(), []byte(`{"jsonrpc":"2.0","id":1,"method":"`+what+`/list"}`)).(mcp.JSONRPCResponse)
		return reply.Result
	}
	o.Tools(list("tools"))
	o.Primitives(list("prompts"), list("resources"), list("resources/templates"))
}
