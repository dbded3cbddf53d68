// A go-sdk server with each way to give a tool its schemas. It serves over stdio, to be compared with its manifest.
package main

import (
	"context"
	"encoding/json"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type Paging struct {
	Page  uint16 `json:"page,omitempty" jsonschema:"From 1"`
	Order *int8  `json:"order,omitzero"`
}

type search struct {
	Words  []string `json:"words" jsonschema:"What to find"`
	Since  time.Time
	Labels map[string][]float64 `json:"labels,omitempty"`
	Extra  any                  `json:"extra,omitempty"` //opvet:ignore OP208 a schema to compare with the served one
	Point  [2]int               `json:"point"`
	Paging
	Skipped bool `json:"-"`
	hidden  bool
}

type Page[T any] struct {
	Items []T     `json:"items"`
	Next  *string `json:"next,omitempty"`
}

type Hit struct {
	Title string `json:"title"`
}

func handle[In, Out any](context.Context, *mcp.CallToolRequest, In) (_ *mcp.CallToolResult, out Out, _ error) {
	return nil, out, nil
}

func withLimit(s *jsonschema.Schema) *jsonschema.Schema {
	s.Properties["limit"] = &jsonschema.Schema{Type: "integer", Minimum: jsonschema.Ptr(0.5), Default: json.RawMessage("10")}
	s.Required = append(s.Required, "limit")
	return s
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "notes.search", Description: "Find <notes>", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}},
		handle[search, Page[Hit]])
	mcp.AddTool(s, &mcp.Tool{Name: "ping"}, handle[any, any])
	mcp.AddTool(s, &mcp.Tool{Name: "empty"}, handle[struct{}, *Hit])

	inferred, _ := jsonschema.For[Paging](nil)
	mcp.AddTool(s, &mcp.Tool{Name: "patched", InputSchema: withLimit(inferred)}, handle[any, any])
	for _, name := range []string{"open", "close"} {
		mcp.AddTool(s, &mcp.Tool{Name: "notes." + name, InputSchema: withLimit(&jsonschema.Schema{
			Type: "object", AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
			Properties: map[string]*jsonschema.Schema{"state": {Enum: []any{name, 1, nil}}, "any": {}}, //opvet:ignore OP208 a schema to compare with the served one
		})}, handle[any, any])
	}
	s.AddTool(&mcp.Tool{Name: "raw", InputSchema: json.RawMessage(
		`{"type": "object", "$defs": {"n": {"type": "number"}}, "properties": {"z": {"$ref": "#/$defs/n"}, "a": true}, "x-kept": [1]}`)}, nil) //opvet:ignore OP208 a schema to compare with the served one
	_ = s.Run(context.Background(), &mcp.StdioTransport{})
}
