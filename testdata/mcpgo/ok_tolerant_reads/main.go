// Every call that follows a schema succeeds: the reads of what is not declared, or as another type, are all optional.
package main

import (
	"context"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/cases/internal/mcpgoprobe"
)

func paging(req mcp.CallToolRequest) (int, string) {
	return req.GetInt("page", 1), req.GetString("cursor", "")
}

func number(args map[string]any, key string) int {
	switch n := args[key].(type) {
	case int:
		return n
	case float64:
		return int(n)
	}
	return 0
}

func list(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	page, cursor := paging(req)
	project := req.GetString("project", "")
	if project == "" {
		project = req.GetString("repo", "") // the name that it once had
	}
	if trace, ok := req.GetArguments()["trace"]; ok {
		fmt.Println(trace)
	}
	return mcp.NewToolResultText(fmt.Sprint(page, cursor, project, number(req.GetArguments(), "depth"), req.GetBool("_internal", false))), nil
}

func find(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	_, cursor := paging(req)
	id, name := req.GetString("id", ""), req.GetString("name", "")
	if id == "" && name == "" {
		return mcp.NewToolResultError("give an id or a name"), nil
	}
	return mcp.NewToolResultText(id + name + cursor), nil
}

func edit(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if req.GetString("action", "close") == "rename" {
		return mcp.NewToolResultText(req.GetArguments()["title"].(string)), nil
	}
	return mcp.NewToolResultText("closed"), nil
}

func main() {
	s := server.NewMCPServer("demo", "1.0.0")
	s.AddTool(mcp.NewTool("list", mcp.WithNumber("page"), mcp.WithString("project"), mcp.WithNumber("depth")), list)
	s.AddTool(mcp.NewTool("find", mcp.WithString("id"), mcp.WithString("name"), mcp.WithString("cursor")), find)
	s.AddTool(mcp.NewTool("close", mcp.WithString("action", mcp.Enum("close"))), edit)
	s.AddTool(mcp.NewTool("edit", mcp.WithString("action", mcp.Enum("close", "rename")), mcp.WithString("title")), edit)
	mcpgoprobe.Call(s, "list", `{}`)
	mcpgoprobe.Call(s, "find", `{"name":"a"}`)
	mcpgoprobe.Call(s, "close", `{}`)
}
