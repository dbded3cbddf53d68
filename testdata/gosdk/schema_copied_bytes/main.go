// Lists a tool whose "tags" has no items, and whose default "share" is not in its enum. The schema is copied as bytes on its way.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func frozen(schema any) json.RawMessage {
	text, _ := json.Marshal(schema)
	return append(json.RawMessage(nil), slices.Clone(bytes.Clone(text))...)
}

func cores(millis int) string {
	n := float64(millis) / 1000
	if n == float64(int(n)) {
		return fmt.Sprintf("%.0f", n)
	}
	return fmt.Sprintf("%.1f", n)
}

func resize(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return &mcp.CallToolResult{}, nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	s.AddTool(&mcp.Tool{Name: "resize", InputSchema: frozen(map[string]any{"type": "object", "properties": map[string]any{
		"tags":  map[string]any{"type": "array"},                                                             // want `OP208 .* "tags": an array without "items"`
		"share": map[string]any{"type": "string", "enum": []string{cores(500), cores(2000)}, "default": "1"}, // want `OP207 .* must be one of "0.5", "2", not "1"`
	}})}, resize)
}
