// Tools of the program's own type reach the server through an init registry, interfaces and a group, and one handler reads "name" for "title".
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/cases/internal/mcpgoprobe"
)

type tool interface {
	enable(bool)
	convert() server.ServerTool
}

type simple struct {
	name   string
	params []string
	on     bool
	run    func(map[string]any) (string, error)
}

func (t *simple) enable(on bool) { t.on = on }

func (t *simple) convert() server.ServerTool {
	var options []mcp.ToolOption
	for _, param := range t.params {
		options = append(options, mcp.WithString(param, mcp.Required()))
	}
	return server.ServerTool{
		Tool: mcp.NewTool(t.name, options...),
		Handler: func(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			text, err := t.run(req.GetArguments())
			return mcp.NewToolResultText(text), err
		},
	}
}

type sink interface{ add(tool) }

type serverSink struct{ s *server.MCPServer }

func (s serverSink) add(t tool) { s.s.AddTools(t.convert()) }

var groups = map[string][]tool{}

func register(group string, t tool) { groups[group] = append(groups[group], t) }

func need(args map[string]any, key string) (string, error) {
	text, ok := args[key].(string)
	if !ok {
		return "", fmt.Errorf("%s is missing", key)
	}
	return text, nil
}

func init() {
	register("read", &simple{name: "show", params: []string{"id"}, run: func(args map[string]any) (string, error) { return need(args, "id") }})
	register("write", &simple{name: "create", params: []string{"title"}, run: func(args map[string]any) (string, error) {
		return need(args, "name") // want `OP209 tool "create" reads the argument "name"`
	}})
}

func mountAll(to sink) {
	for group, tools := range groups {
		if group == "write" && os.Getenv("READ_ONLY") != "" {
			continue
		}
		for _, t := range tools {
			t.enable(true)
			to.add(t)
		}
	}
}

func main() {
	s := server.NewMCPServer("demo", "1.0.0")
	mountAll(serverSink{s})
	mcpgoprobe.Call(s, "create", `{"title":"a"}`)
}
