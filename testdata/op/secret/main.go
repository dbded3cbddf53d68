// A secret in a result is sent to every caller. One in an input is not.
package main

import (
	"context"
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"
	mcpgo "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opmcp"
)

type login struct {
	User     string `json:"user"`
	Password string `json:"password" format:"password"`
}

type account struct {
	Name string   `json:"name"`
	Keys []string `json:"keys" format:"password"` // want `OP217 the result of tool "accounts" has "accounts\[\].keys\[\]", which is marked format: password`
}

type accounts struct {
	Accounts []account `json:"accounts"`
}

func run[In, Out any](context.Context, any, In) (out Out, err error) { return out, nil }

const session = `{"type": "object", "properties": {"id": {"$ref": "#/$defs/id"}},
	"$defs": {"id": {"type": "string", "format": "password"}}}` // want `OP217 the result of tool "session" has "id"`

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	opmcp.Add(s, op.New(op.Spec{Name: "accounts"}, run[login, accounts]), nil)
	s.AddTool(&mcp.Tool{
		Name:        "token",
		InputSchema: &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{"key": {Type: "string", WriteOnly: true}}},
		OutputSchema: &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{
			"key": {Type: "string", WriteOnly: true}, // want `OP217 the result of tool "token" has "key", which is marked writeOnly`
		}},
	}, nil)
	server.NewMCPServer("demo", "1").AddTool(mcpgo.NewTool("session", mcpgo.WithRawOutputSchema(json.RawMessage(session))), nil)
}
