// No call of "pay" sees its "terminal": the last link of a chain of checks misspells it.
package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

type call struct{ Arguments any }

type checker struct {
	call   *call
	faults []error
}

func (c *checker) text(name string) *checker {
	args, _ := c.call.Arguments.(map[string]any)
	if v, ok := args[name]; ok {
		if s, ok := v.(string); !ok || s == "" || s == "null" || len(s) > 80 {
			c.faults = append(c.faults, fmt.Errorf("bad %s", name))
		}
	}
	return c
}

func pay(_ context.Context, in call) error {
	c := &checker{call: &in}
	c.text("a").text("b").text("c").text("d").text("e").text("f")
	c.text("termnal") // want `OP209 tool "pay" reads the argument "termnal"`
	return errors.Join(c.faults...)
}

func main() {
	var options []mcp.ToolOption
	for _, name := range []string{"a", "b", "c", "d", "e", "f", "terminal"} {
		options = append(options, mcp.WithString(name))
	}
	server.NewMCPServer("demo", "1.0.0").AddTool(mcp.NewTool("pay", options...), func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText("paid"), pay(ctx, call{req.Params.Arguments})
	})
}
