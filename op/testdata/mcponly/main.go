// Command mcponly serves an operation that also has a projection, over MCP alone.
package main

import (
	"context"
	"log"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opmcp"
)

var Ping = op.New(op.Spec{Name: "ping"}, func(context.Context, struct{}, struct{}) (any, error) { return nil, nil })

var PingCLI = op.CLI(Ping, op.Command[struct{}, any]{})

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: "mcponly"}, nil)
	opmcp.Add(server, Ping, struct{}{})
	log.Fatal(server.Run(context.Background(), &mcp.StdioTransport{}))
}
