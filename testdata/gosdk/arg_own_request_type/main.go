// A call of "build" never sees its "tag". The handler takes the program's own type of request, and no library's.
package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type request struct{ Arguments map[string]any }

func (r request) text(name string) string {
	s, _ := r.Arguments[name].(string)
	return s
}

func build(ctx context.Context, r request) error {
	fmt.Println(r.text("tags")) // want `OP209 tool "build" reads the argument "tags", which its schema lacks; "tag", which it declares, is never read`
	return ctx.Err()
}

func add(s *mcp.Server, name string, properties map[string]any, handle func(context.Context, request) error) {
	tool := &mcp.Tool{Name: name, InputSchema: map[string]any{"type": "object", "properties": properties}}
	s.AddTool(tool, func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var args map[string]any
		if err := json.Unmarshal(req.Params.Arguments, &args); err != nil {
			return nil, err
		}
		return &mcp.CallToolResult{}, handle(ctx, request{args})
	})
}

func main() {
	add(mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil), "build", map[string]any{"tag": map[string]any{"type": "string"}}, build)
}
