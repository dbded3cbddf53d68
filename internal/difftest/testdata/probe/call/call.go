// Package call calls the tools of an mcp-go server.
package call

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// WithDefaults calls each tool of a server with the default of each of its arguments.
func WithDefaults(s *server.MCPServer) {
	for _, t := range s.ListTools() {
		arguments := map[string]any{}
		for name, property := range t.Tool.InputSchema.Properties {
			arguments[name] = property.(map[string]any)["default"]
		}
		var request mcp.CallToolRequest
		request.Params.Arguments = arguments
		_, _ = t.Handler(context.Background(), request)
	}
}
