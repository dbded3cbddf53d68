// The tag "required" becomes the description and the property stays optional.
package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/cases/internal/sdkprobe"
)

type input struct {
	City string `json:"city,omitempty" jsonschema:"required"` // want `OP205 "required" in the jsonschema tag of field City only becomes its description, and "city" stays optional`
}

func weather(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
	return nil, in.City, nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "weather"}, weather)
	sdkprobe.List(s)
	sdkprobe.Call(s, "weather", `{}`)
}
