// The description of "order" is published as "Ascending", because the reflector parts a tag at its commas.
package main

import (
	"encoding/json"

	"github.com/invopop/jsonschema"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"example.com/cases/internal/mcpgoprobe"
)

type input struct {
	Query string `json:"query" jsonschema:"required,description=Words\\, in any order,minLength=1"`
	Order string `json:"order" jsonschema:"description=Ascending, or descending"` // want `OP205 the description of field Order ends at a comma`
	Label string `json:"label" jsonschema:"minimum=1"`                            // want `OP205 the reflector ignores "minimum=1" in the jsonschema tag of field Label, whose type is string`
}

func main() {
	reflector := jsonschema.Reflector{DoNotReference: true, Anonymous: true}
	schema, _ := json.Marshal(reflector.Reflect(&input{}))
	s := server.NewMCPServer("demo", "1.0.0")
	s.AddTool(mcp.NewToolWithRawSchema("search", "", schema), nil)
	mcpgoprobe.List(s)
}
