package reflector_test

import (
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
)

func TestGoogle(t *testing.T) {
	adaptertest.Run(t, library.JSONSchema, []adaptertest.Spec{{
		Says: "the jsonschema tag is a description, and an option in it is refused",
		Decls: `type input struct {
		N int 'jsonschema:"minimum=1"'
	}`,
		Main:  `jsonschema.For[input](nil)`,
		Finds: []string{"OP205 the jsonschema tag of field N"},
	}, {
		Says:  "a type may not contain itself",
		Decls: `type node struct{ Next *node }`,
		Main:  `jsonschema.For[node](nil)`,
		Finds: []string{"OP204 field Next makes type app.node contain itself"},
	}, {
		Says: "what is wrong with a part of a schema counts only if a tool uses that part",
		Decls: `type input struct {
		Kept json.RawMessage 'json:"kept"'
		Replaced json.RawMessage 'json:"replaced"'
	}`,
		Main: `schema, _ := jsonschema.For[input](nil)
	schema.Properties["replaced"] = &jsonschema.Schema{Type: "object"}
	mcp.NewServer(nil, nil).AddTool(&mcp.Tool{Name: "put", InputSchema: schema}, nil)`,
		Finds: []string{"OP204 field Kept"},
	}, {
		Says:  "a slice's schema has Types, so it cannot get a Type too",
		Decls: `type input struct{ Tags []string }`,
		Main: `schema, _ := jsonschema.For[input](nil)
	schema.Properties["Tags"].Type = "array"
	mcp.NewServer(nil, nil).AddTool(&mcp.Tool{Name: "put", InputSchema: schema}, nil)`,
		Finds: []string{"OP207 a *jsonschema.Schema has both Type and Types"},
	}, {
		Says: "a description in the other reflector's tag is lost",
		Decls: `type input struct {
		Title string 'jsonschema_extras:"description=Name of the note"'
	}`,
		Main:  `mcp.AddTool[input, any](mcp.NewServer(nil, nil), &mcp.Tool{Name: "save"}, nil)`,
		Finds: []string{"OP205 this reflector ignores the jsonschema_extras tag"},
	}}, library.GoSDK)
}

func TestInvopop(t *testing.T) {
	adaptertest.Run(t, library.Invopop, []adaptertest.Spec{{
		Says:  "before v0.14.0 the string option leaves an integer an integer, which has no pattern",
		Decls: quoted, Main: serveReflected, Version: "v0.13.0",
		Shows: `operation show
	id integer required`,
		Finds: []string{`OP205 the reflector ignores "pattern=`},
	}, {
		Says:  "from v0.14.0 it makes it a string",
		Decls: quoted, Main: serveReflected, Version: "v0.14.0",
		Shows: `operation show
	id string required`,
	}, {
		Says: "a comma ends a description",
		Decls: `type input struct {
		ID string 'jsonschema:"description=The id, as listed"'
	}`,
		Main:  serveReflected,
		Finds: []string{"OP205 the description of field ID ends at a comma"},
	}}, library.GoSDK)
}

const quoted = `type input struct {
	ID int64 'json:"id,string" jsonschema:"pattern=^[0-9]+$"'
}`

const serveReflected = `reflector := jsonschema.Reflector{DoNotReference: true, Anonymous: true}
	raw, _ := json.Marshal(reflector.Reflect(input{}))
	mcp.NewServer(nil, nil).AddTool(&mcp.Tool{Name: "show", InputSchema: json.RawMessage(raw)}, nil)`
