// Package opmcp serves operations as tools of the official MCP SDK, beside any tools written by hand.
package opmcp

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/opvet/opvet/internal/json/validate"
	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/internal/core"
	"github.com/opvet/opvet/op/internal/failure"
)

// Add registers an operation as a tool whose calls all get deps.
// Like [mcp.AddTool], it panics when the operation's types have no usable schema.
//
// A result is the call's structured content, and its rendered document, or else its JSON, is the text.
// A failure is a result with isError, so that a model can read it and try again. Its text shows the code of a
// domain error, or invalid_input for refused arguments, and its _meta has {"error": {"code", "message"}}.
func Add[D, In, Out any](server *mcp.Server, o *op.Op[D, In, Out], deps D) {
	spec, c := o.Spec(), o.Core()
	if err := c.Compile(); err != nil {
		panic(err)
	}
	input, _ := c.Input() // Compile has checked it
	tool := &mcp.Tool{Name: spec.Name, Title: spec.MCP.Title, Description: spec.Description, InputSchema: input.Schema}
	if hints := spec.MCP; hints != (op.MCP{}) {
		tool.Annotations = &mcp.ToolAnnotations{
			Title: hints.Title, ReadOnlyHint: hints.ReadOnly, IdempotentHint: hints.Idempotent,
			DestructiveHint: hints.Destructive, OpenWorldHint: hints.OpenWorld,
		}
	}
	if output := c.Output(); output != nil {
		if output.Schema.Type != "object" {
			panic(fmt.Errorf("OP204 the result of operation %q is not a JSON object, which an MCP tool's must be; wrap it in a struct", spec.Name))
		}
		tool.OutputSchema = output.Schema
	}
	server.AddTool(tool, func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var in In
		args, faults := arguments(req.Params.Arguments)
		if faults == nil {
			in, faults = c.Decode(core.Fill(input.Shape, args))
		}
		if faults != nil {
			return failed(&op.Error{Code: failure.InvalidInput, Message: faults.Error()}), nil
		}
		ctx, end := core.Begin(ctx, "mcp", spec.Name, progress(ctx, req))
		result, err := c.Run(ctx, deps, in)
		end()
		if err != nil {
			return failed(err), nil
		}
		return succeeded(&result), nil
	})
}

func arguments(raw json.RawMessage) (any, validate.Faults) {
	if len(raw) == 0 || string(raw) == "null" {
		return map[string]any{}, nil
	}
	return validate.Decode(raw)
}

// progress sends lines as notifications, to a client that asked for them.
func progress(ctx context.Context, req *mcp.CallToolRequest) func(string) error {
	token, sent := req.Params.GetProgressToken(), 0.0
	return func(line string) error {
		if token == nil {
			return nil
		}
		sent++
		return req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: sent, Message: line})
	}
}

func succeeded[Out any](result *core.Result[Out]) *mcp.CallToolResult {
	if result.Absent() {
		return &mcp.CallToolResult{Content: []mcp.Content{}}
	}
	text, _, err := result.Render()
	if err != nil {
		return failed(err)
	}
	if len(text) == 0 {
		text = result.JSON
	}
	reply := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(text)}}}
	if result.JSON[0] == '{' { // only an undeclared result can be anything else
		reply.StructuredContent = result.JSON
	}
	return reply
}

// failed has no structured content, because clients check that against the output schema.
func failed(err error) *mcp.CallToolResult {
	return &mcp.CallToolResult{
		Meta:    mcp.Meta{"error": failure.Of(err)},
		IsError: true,
		Content: []mcp.Content{&mcp.TextContent{Text: failure.Coded(err).Error()}},
	}
}
