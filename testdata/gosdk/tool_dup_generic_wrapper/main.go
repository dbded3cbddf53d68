// The second "search" replaces the first without complaint, so one tool is listed.
package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/cases/internal/sdkprobe"
)

type query struct {
	Text string `json:"text"`
}

func register[In any](s *mcp.Server, name, about string, run func(In) any) {
	mcp.AddTool(s, &mcp.Tool{Name: name, Description: about},
		func(_ context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
			return nil, run(in), nil
		})
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	register(s, "search", "search notes", func(query) any { return "notes" })
	register(s, "search", "search mail", func(query) any { return "mail" }) // want `OP310 tool "search" is already registered with this server`
	sdkprobe.List(s)
	sdkprobe.Call(s, "search", `{"text":"x"}`)
}
