// "runs" declares per_page while the paging helper that it shares with "issues" reads perPage, so its page size is always 30.
package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/cases/internal/sdkprobe"
)

type entry struct {
	tool    mcp.Tool
	handler func(deps string) mcp.ToolHandler
}

func newEntry[In any](tool mcp.Tool, run func(In) (string, error)) entry {
	return entry{tool, func(string) mcp.ToolHandler {
		return func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			var in In
			if err := json.Unmarshal(req.Params.Arguments, &in); err != nil {
				return nil, err
			}
			text, err := run(in)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, err
		}
	}}
}

func optional[T any](args map[string]any, key string, fallback T) (T, error) {
	if _, ok := args[key]; !ok {
		return fallback, nil
	}
	value, ok := args[key].(T)
	if !ok {
		return fallback, fmt.Errorf("%s is a %T", key, args[key])
	}
	return value, nil
}

func pageSize(args map[string]any) (string, error) {
	size, err := optional(args, "perPage", 30.0)
	return fmt.Sprint(size), err
}

func object(properties map[string]*jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "object", Properties: properties}
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	for _, e := range []entry{
		newEntry(mcp.Tool{Name: "issues", InputSchema: object(map[string]*jsonschema.Schema{"perPage": {Type: "number"}})}, pageSize),
		newEntry(mcp.Tool{Name: "labels", InputSchema: object(map[string]*jsonschema.Schema{})}, pageSize),
		newEntry(mcp.Tool{Name: "runs", InputSchema: object(map[string]*jsonschema.Schema{
			"per_page": {Type: "number"}, // want `OP209 tool "runs" reads the argument "perPage"`
		})}, pageSize),
	} {
		s.AddTool(&e.tool, e.handler("deps"))
	}
	sdkprobe.Call(s, "runs", `{"per_page":5}`)
}
