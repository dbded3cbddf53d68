package mcpgolang_test

import (
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
)

const search = `type query struct {
		Text string 'json:"text" jsonschema:"required"'
		Limit int 'json:"limit"'
	}
	func search(_ context.Context, q query) (*mcp_golang.ToolResponse, error) { return nil, fmt.Errorf("%v", q) }`

func TestServer(t *testing.T) {
	adaptertest.Run(t, library.MCPGolang, []adaptertest.Spec{{
		Says:  "a tool's schema is that of its handler's last parameter, even through a table and reflect.MakeFunc",
		Decls: search + "\nvar tools = map[string]any{\"search\": search}",
		Main: `s := mcp_golang.NewServer(nil)
	for name, handler := range tools {
		s.RegisterTool(name, "", reflect.MakeFunc(reflect.TypeOf(handler), reflect.ValueOf(handler).Call).Interface())
	}`,
		Shows: `operation search
	text string required
	limit integer`,
	}, {
		Says:  "a second tool of a name replaces the first, unless that was taken off",
		Decls: search,
		Main: `s := mcp_golang.NewServer(nil)
	s.RegisterTool("find", "", search)
	s.DeregisterTool("find")
	s.RegisterTool("find", "", search)
	s.RegisterTool("search", "", search)
	s.RegisterTool("search", "", search)`,
		Finds: []string{`OP310 tool "search"`},
	}, {
		Says: "a field is followed to its readers, with or without a context before it",
		Decls: search + `
	type index struct{}
	func (*index) find(q query) (*mcp_golang.ToolResponse, error) { fmt.Println(q.Text); return nil, nil }`,
		Main: `s := mcp_golang.NewServer(nil)
	s.RegisterTool("search", "", search)
	s.RegisterTool("find", "", new(index).find)`,
		Finds: []string{`OP105 tool "find" declares the argument "limit"`},
	}, {
		Says: "a prompt's arguments have the Go names of its fields",
		Decls: `type topic struct {
		Title string 'json:"title" jsonschema:"required"'
	}`,
		Main: `s := mcp_golang.NewServer(nil)
	s.RegisterPrompt("essay", "", func(topic) (*mcp_golang.PromptResponse, error) { return nil, nil })
	s.RegisterResource("app://notes", "notes", "", "text/plain", nil)`,
		Shows: `prompt essay
	Title string required
	resource app://notes (notes, text/plain)`,
	}})
}
