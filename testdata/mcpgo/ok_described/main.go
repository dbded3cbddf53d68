// A server with a tool, a prompt and a resource template, each of which answers.
package main

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func main() {
	s := server.NewMCPServer("notes", "1")
	s.AddTool(mcp.NewTool("list_notes", mcp.WithDescription("List the notes.")), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText("none"), nil
	})
	audience := mcp.WithArgument("audience", mcp.RequiredArgument(), mcp.ArgumentDescription("Who will read it"))
	s.AddPrompt(mcp.NewPrompt("summarise", audience), func(_ context.Context, req mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return mcp.NewGetPromptResult("For "+req.Params.Arguments["audience"], nil), nil
	})
	note := mcp.NewResourceTemplate("notes://{id}", "note", mcp.WithTemplateMIMEType("text/markdown"))
	s.AddResourceTemplate(note, func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) { return nil, nil })
	_ = server.ServeStdio(s)
}
