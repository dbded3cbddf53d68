// An mcp-go server with each way to give a tool its schemas. It serves over stdio, to be compared with its manifest.
package main

import (
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

type query struct {
	Words []string `json:"words" jsonschema:"What to find"`
	Limit *int     `json:"limit,omitempty"`
}

type Hits struct {
	Titles []string `json:"titles"`
}

func paged() mcp.ToolOption {
	return func(t *mcp.Tool) { mcp.WithNumber("page", mcp.Min(1), mcp.DefaultNumber(1))(t) }
}

func main() {
	s := server.NewMCPServer("demo", "1")
	s.AddTool(mcp.NewTool("list", mcp.WithDescription("List notes"), mcp.WithReadOnlyHintAnnotation(true), paged(),
		mcp.WithString("state", mcp.Required(), mcp.Enum("open", "closed"), mcp.Description("Which"), mcp.MaxLength(9)),
		mcp.WithBoolean("all", mcp.DefaultBool(false)),
		mcp.WithArray("labels", mcp.WithStringItems(mcp.Pattern("^l")), mcp.MinItems(1)),
		mcp.WithObject("filter", mcp.Properties(map[string]any{"by": map[string]any{"type": "string"}}), mcp.AdditionalProperties(false)),
	), nil)
	s.AddTool(mcp.NewTool("ping"), nil)
	s.AddTool(mcp.NewTool("search", mcp.WithInputSchema[query](), mcp.WithOutputSchema[Hits](), mcp.WithTitleAnnotation("Search")), nil)
	s.AddTool(mcp.NewToolWithRawSchema("raw", "", json.RawMessage(`{"type": "object", "properties": {"z": {}, "a": {"type": "null"}}, "required": ["a"]}`)), nil)
	_ = server.ServeStdio(s)
}
