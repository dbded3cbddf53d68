package contract_test

import (
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
)

func TestOmittedProperties(t *testing.T) {
	const main = `server.NewMCPServer("demo", "1").AddTool(mcp.NewTool("ping"), nil)`
	adaptertest.Run(t, library.MCPGo, []adaptertest.Spec{
		{Says: "the advice names the library where that is what leaves them out", Main: main, Version: "v0.43.2", Finds: []string{
			`OP208 input schema of tool "ping": an object without "properties" makes OpenAI's API refuse the tool; give it an empty one, which takes a raw schema or another release`,
		}},
		{Says: "a later release publishes them", Main: main, Version: "v0.44.0"},
	}, library.MCPGoServer)
}
