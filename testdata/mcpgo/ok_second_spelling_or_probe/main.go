// Runs cleanly: "ruleId" is read only without a usable "id", and "force" only once it is known to be there.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func idOf(args map[string]any, old string) string {
	if v, ok := args["id"].(string); ok && v != "" {
		return v
	}
	v, _ := args[old].(string)
	return v
}

func remove(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	args, force := req.GetArguments(), false
	if os.Getenv("DRY") != "" {
		args = map[string]any{"id": "sample"}
	}
	if _, ok := req.GetArguments()["force"]; ok {
		force = req.GetBool("force", false)
	}
	return mcp.NewToolResultText(fmt.Sprint(idOf(args, "ruleId"), force)), nil
}

func main() {
	s := server.NewMCPServer("demo", "1.0.0")
	s.AddTool(mcp.NewTool("remove", mcp.WithString("id")), remove)
}
