package mcpgo_test

import (
	"slices"
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

func TestTools(t *testing.T) {
	adaptertest.Run(t, library.MCPGo, []adaptertest.Spec{{
		Says: "options build the schema",
		Main: `server.NewMCPServer("demo", "1").AddTool(mcp.NewTool("search",
		mcp.WithString("query", mcp.Required()), mcp.WithNumber("limit", mcp.DefaultNumber(10)), mcp.WithArray("tags", mcp.WithStringItems())), nil)`,
		Shows: `operation search
	query string required
	limit number default 10
	tags string[]`,
	}, {
		Says: "a getter converts only some types",
		Main: `server.NewMCPServer("demo", "1").AddTool(mcp.NewTool("search", mcp.WithString("page"), mcp.WithNumber("limit")),
		func(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return mcp.NewToolResultText(fmt.Sprint(req.GetInt("page", 0), req.GetString("limit", ""))), nil
		})`,
		Finds: []string{`OP210 tool "search" reads the argument "limit"`},
	}, {
		Says: "a strict server closes each structured schema that says nothing of additional properties",
		Main: `s := server.NewMCPServer("demo", "1", server.WithStrictInputSchemaDefault())
	s.AddTool(mcp.NewTool("plain"), nil)
	s.AddTool(mcp.NewTool("open", mcp.WithSchemaAdditionalProperties(true)), nil)
	s.AddTool(mcp.NewToolWithRawSchema("raw", "", json.RawMessage('{"type": "object", "properties": {}}')), nil)
	server.NewMCPServer("lax", "1").AddTool(mcp.NewTool("lax"), nil)`,
		Check: func(t *testing.T, m *model.Model) {
			var closed []string
			for _, tool := range m.Tools {
				if tool.Input.Get("additionalProperties").IsFalse() {
					closed = append(closed, tool.Name.Text)
				}
			}
			if len(m.Tools) != 4 || !slices.Equal(closed, []string{"plain"}) {
				t.Errorf("of %d tools, %q are closed", len(m.Tools), closed)
			}
		},
	}, {
		Says: "a schema that is copied if there is one is not missing",
		Main: `var spec struct{ Schema json.RawMessage }
	json.Unmarshal([]byte('{"Schema": {"type": "object", "properties": {}}}'), &spec)
	tool := mcp.Tool{Name: "ping"}
	if spec.Schema != nil {
		tool.RawInputSchema = spec.Schema
	}
	server.NewMCPServer("demo", "1").AddTool(tool, nil)`,
	}, {
		Says:  "the library publishes any input, although only an object will do",
		Decls: `type input struct{ Query string }`,
		Main: `s := server.NewMCPServer("demo", "1")
	s.AddTool(mcp.NewTool("pointer", mcp.WithInputSchema[*input]()), nil)
	s.AddTool(mcp.NewToolWithRawSchema("untyped", "", json.RawMessage('{"properties": {}}')), nil)`,
		Finds: []string{"OP204 the contract has the input type *app.input", `OP207 tool "untyped"`},
	}, {
		Says:  "from v1.7.0 a property beside an inferred schema is a conflict",
		Decls: `type input struct{ Query string }`, Version: "v1.7.0",
		Main:  `server.NewMCPServer("demo", "1").AddTool(mcp.NewTool("search", mcp.WithInputSchema[input](), mcp.WithString("shelf")), nil)`,
		Finds: []string{`OP207 tool "search" has both`},
	}, {
		Says: "an equals sign in any description turns enum options off",
		Decls: `type input struct {
		Sort string 'jsonschema:"enum=asc,enum=desc"'
		Label string 'jsonschema:"Selector such as app=web"'
	}`,
		Main:  `server.NewMCPServer("demo", "1").AddTool(mcp.NewTool("list", mcp.WithInputSchema[input]()), nil)`,
		Finds: []string{"OP205 the equals sign"},
	}, {
		Says: "a getter of a list skips the items that it cannot convert",
		Main: `server.NewMCPServer("demo", "1").AddTool(mcp.NewTool("fetch", mcp.WithArray("ids", mcp.WithNumberItems()), mcp.WithArray("pages", mcp.WithStringItems())),
		func(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return mcp.NewToolResultText(fmt.Sprint(req.GetStringSlice("ids", nil), req.GetIntSlice("pages", nil))), nil
		})`,
		Finds: []string{`OP210 tool "fetch" reads the argument "ids"`},
	}}, library.MCPGoServer)
}

func TestPrimitives(t *testing.T) {
	adaptertest.Run(t, library.MCPGo, []adaptertest.Spec{{
		Says: "constructors and options build prompts, resources and templates",
		Main: `s := server.NewMCPServer("demo", "1")
	s.AddPrompt(mcp.NewPrompt("review", mcp.WithArgument("code", mcp.RequiredArgument()), mcp.WithArgument("style")), nil)
	s.AddResources(server.ServerResource{Resource: mcp.NewResource("file:///readme", "readme", mcp.WithMIMEType("text/plain"))})
	s.AddResourceTemplate(mcp.NewResourceTemplate("notes://{id}", "note"), nil)`,
		Shows: `prompt review
	code string required
	style string
	resource file:///readme (readme, text/plain)
	resource template notes://{id} (note)`,
	}, {
		Says: "a prompt replaces its namesake, unless that was deleted or the new one is a session's",
		Main: `s := server.NewMCPServer("demo", "1")
	s.AddPrompt(mcp.NewPrompt("twice"), nil)
	s.AddPrompt(mcp.NewPrompt("twice"), nil)
	s.AddPrompt(mcp.NewPrompt("again"), nil)
	s.DeletePrompts("again")
	s.AddPrompt(mcp.NewPrompt("again"), nil)
	s.AddResource(mcp.NewResource("a://1", "one"), nil)
	s.AddSessionResources("id", server.ServerResource{Resource: mcp.NewResource("a://1", "own")})`,
		Finds: []string{`OP310 prompt "twice"`},
	}}, library.MCPGoServer)
}
