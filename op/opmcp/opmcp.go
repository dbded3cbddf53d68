// Package opmcp serves operations as tools of the official MCP SDK, beside any tools written by hand.
//
// It uses only the public API of package op, so it is also the pattern for a surface on any other library.
package opmcp

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/opvet/opvet/op"
)

// Add registers an operation as a tool whose calls all get deps.
// Like [mcp.AddTool], it panics when the operation's types have no usable schema.
//
// A result is the call's structured content, and its rendered document, or else its JSON, is the text.
// A failure is a result with isError, so that a model can read it and try again. Its text shows the code of a
// domain error, invalid_input for refused arguments or internal for a panic, and its _meta has {"error": {"code", "message"}}.
func Add[D, In, Out any](server *mcp.Server, o *op.Op[D, In, Out], deps D) {
	schemas, err := o.Schemas()
	if err != nil {
		panic(err)
	}
	server.AddTool(describe(o.Spec(), schemas), func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		reply, err := o.CallJSON(ctx, deps, op.Request{Surface: "mcp", Arguments: req.Params.Arguments, Emit: progress(ctx, req)})
		if err != nil {
			return failed(err), nil
		}
		return succeeded(reply.Text, reply.JSON), nil
	})
}

func describe(spec op.Spec, schemas op.Schemas) *mcp.Tool {
	tool := &mcp.Tool{Name: spec.Name, Title: spec.MCP.Title, Description: spec.Description, InputSchema: schemas.Input}
	if hints := spec.MCP; hints != (op.MCP{}) {
		tool.Annotations = &mcp.ToolAnnotations{
			Title: hints.Title, ReadOnlyHint: hints.ReadOnly, IdempotentHint: hints.Idempotent,
			DestructiveHint: hints.Destructive, OpenWorldHint: hints.OpenWorld,
		}
	}
	if schemas.Result != nil {
		var result struct{ Type string }
		if json.Unmarshal(schemas.Result, &result) != nil || result.Type != "object" {
			panic(fmt.Errorf("OP204 the result of operation %q is not a JSON object, which an MCP tool's must be; wrap it in a struct", spec.Name))
		}
		tool.OutputSchema = schemas.Result
	}
	return tool
}

// progress sends lines as notifications. It returns nil unless the client has asked for them.
func progress(ctx context.Context, req *mcp.CallToolRequest) func(string) error {
	token, sent := req.Params.GetProgressToken(), 0.0
	if token == nil {
		return nil
	}
	return func(line string) error {
		sent++
		return req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: sent, Message: line})
	}
}

func succeeded(text string, result json.RawMessage) *mcp.CallToolResult {
	if result == nil {
		return &mcp.CallToolResult{Content: []mcp.Content{}}
	}
	reply := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
	if result[0] == '{' { // only an undeclared result can be anything else
		reply.StructuredContent = result
	}
	return reply
}

// failed has no structured content, because clients check that against the output schema.
func failed(err error) *mcp.CallToolResult {
	described := op.ErrorOf(err)
	failure := map[string]string{"message": described.Message}
	if described.Code != "" {
		failure["code"] = described.Code
	}
	return &mcp.CallToolResult{Meta: mcp.Meta{"error": failure}, IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: err.Error()}}}
}
