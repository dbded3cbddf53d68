package gosdk_test

import (
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
)

func TestTools(t *testing.T) {
	adaptertest.Run(t, library.GoSDK, []adaptertest.Spec{{
		Says: "the generic AddTool infers the input from the handler's type",
		Decls: `type input struct {
		Query string 'json:"query"'
		Tags []string 'json:"tags,omitempty"'
	}`,
		Main: `mcp.AddTool[input, any](mcp.NewServer(nil, nil), &mcp.Tool{Name: "search"}, nil)`,
		Shows: `operation search
	query string required
	tags string[]`,
	}, {
		Says:  "the method AddTool infers nothing",
		Main:  `mcp.NewServer(nil, nil).AddTool(&mcp.Tool{Name: "search"}, nil)`,
		Finds: []string{`OP207 tool "search" has no input schema`},
	}, {
		Says:  "an empty default beside an enum is a fault only where the library applies defaults",
		Decls: `const schema = '{"type": "object", "properties": {"state": {"type": "string", "enum": ["open"], "default": ""}}}'`,
		Main: `s := mcp.NewServer(nil, nil)
	s.AddTool(&mcp.Tool{Name: "raw", InputSchema: json.RawMessage(schema)}, nil)
	mcp.AddTool[any, any](s, &mcp.Tool{Name: "typed", InputSchema: json.RawMessage(schema)}, nil)`,
		Finds: []string{`OP207 input schema of tool "typed"`},
	}, {
		Says: "a marshaller on the pointer applies only to a result that can be addressed",
		Decls: `type point struct{ X int }
	func (*point) MarshalText() ([]byte, error) { return nil, nil }
	type one struct{ At point }
	type many struct{ Path []point }`,
		Main: `s := mcp.NewServer(nil, nil)
	mcp.AddTool[any, one](s, &mcp.Tool{Name: "one"}, nil)
	mcp.AddTool[any, many](s, &mcp.Tool{Name: "many"}, nil)`,
		Finds: []string{"OP204 field Path"},
	}, {
		Says: "some types have another JSON form than their schema says",
		Decls: `type ID string
	type stamped struct{ time.Time }
	type counted struct{ N json.Number }
	type total struct{ Sum *big.Int }
	type named struct{ ID }`,
		Main: `s := mcp.NewServer(nil, nil)
	mcp.AddTool[stamped, any](s, &mcp.Tool{Name: "a"}, nil)
	mcp.AddTool[counted, counted](s, &mcp.Tool{Name: "b"}, nil)
	mcp.AddTool[any, total](s, &mcp.Tool{Name: "c"}, nil)
	mcp.AddTool[any, named](s, &mcp.Tool{Name: "d"}, nil)`,
		Finds: []string{"OP204 embedded field Time", "OP204 field N", "OP204 field Sum", "OP204 embedded field ID"},
	}, {
		Says: "the validator knows a dialect only by its exact spelling, and a header has the name of a header",
		Main: `s := mcp.NewServer(nil, nil)
	mcp.AddTool[any, any](s, &mcp.Tool{Name: "a", InputSchema: json.RawMessage('{"$schema": "http://json-schema.org/draft-07/schema", "type": "object", "properties": {}}')}, nil)
	mcp.AddTool[any, any](s, &mcp.Tool{Name: "b", InputSchema: json.RawMessage('{"$schema": "http://json-schema.org/draft-07/schema#", "type": "object", "properties": {}}')}, nil)
	s.AddTool(&mcp.Tool{Name: "c", InputSchema: json.RawMessage('{"type": "object", "properties": {"r": {"type": "string", "x-mcp-header": "My Region"}}}')}, nil)`,
		Finds: []string{`OP207 tool "a" has a schema whose $schema`, `OP207 input schema of tool "c": the x-mcp-header`},
	}})
}

func TestPrimitives(t *testing.T) {
	adaptertest.Run(t, library.GoSDK, []adaptertest.Spec{{
		Says: "prompts, resources and templates are listed",
		Main: `s := mcp.NewServer(nil, nil)
	s.AddPrompt(&mcp.Prompt{Name: "review", Arguments: []*mcp.PromptArgument{{Name: "code", Required: true}, {Name: "style"}}}, nil)
	s.AddResource(&mcp.Resource{URI: "file:///readme", Name: "readme", MIMEType: "text/plain"}, nil)
	s.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: "notes://{id}", Name: "note"}, nil)`,
		Shows: `prompt review
	code string required
	style string
	resource file:///readme (readme, text/plain)
	resource template notes://{id} (note)`,
	}, {
		Says:  "one that is never registered, or registered twice without a removal, is a fault",
		Decls: `var triage = &mcp.Prompt{Name: "triage"}`,
		Main: `s := mcp.NewServer(nil, nil)
	s.AddResource(&mcp.Resource{URI: "a://1"}, nil)
	s.AddResource(&mcp.Resource{URI: "a://1"}, nil)
	s.AddPrompt(&mcp.Prompt{Name: "review"}, nil)
	s.RemovePrompts("review")
	s.AddPrompt(&mcp.Prompt{Name: "review"}, nil)
	mcp.AddTool[any, any](s, &mcp.Tool{Name: "review"}, nil)`,
		Finds: []string{`OP102 prompt "triage"`, `OP310 resource "a://1"`},
	}, {
		Says: "a prompt's handler may read an undeclared argument only in place of a declared one",
		Main: `mcp.NewServer(nil, nil).AddPrompt(&mcp.Prompt{Name: "review", Arguments: []*mcp.PromptArgument{{Name: "code"}}},
		func(_ context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			style := req.Params.Arguments["style"]
			code := req.Params.Arguments["code"]
			if code == "" {
				code = req.Params.Arguments["source"]
			}
			return &mcp.GetPromptResult{Description: code + style}, nil
		})`,
		Finds: []string{`OP209 prompt "review" reads the argument "style"`},
	}})
}
