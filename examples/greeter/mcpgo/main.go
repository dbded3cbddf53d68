// Command mcpgo serves an operation over stdio with mark3labs/mcp-go.
package main

import (
	"context"
	"log"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/opvet/opvet/examples/greeter/greet"
	"github.com/opvet/opvet/op"
)

func main() {
	spec := greet.Op.Spec()
	schemas, err := greet.Op.Schemas()
	if err != nil {
		log.Fatal(err)
	}
	tool := mcp.NewToolWithRawSchema(spec.Name, spec.Description, schemas.Input)
	tool.RawOutputSchema, tool.Annotations.ReadOnlyHint = schemas.Result, &spec.MCP.ReadOnly
	s := server.NewMCPServer("greeter", "1.0.0")
	s.AddTool(tool, func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		reply, err := greet.Op.CallJSON(ctx, "Hello", op.Request{Surface: "mcp", Arguments: req.Params.RawArguments})
		if err != nil {
			return mcp.NewToolResultError(err.Error()), nil
		}
		return mcp.NewToolResultStructured(reply.JSON, reply.Text), nil
	})
	if err := server.ServeStdio(s); err != nil {
		log.Fatal(err)
	}
}
