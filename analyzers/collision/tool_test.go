package collision_test

import (
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
)

func TestToolThatComesAndGoes(t *testing.T) {
	session := func(removed string) string {
		return `s := mcp.NewServer(nil, nil)
		mcp.AddTool(s, &mcp.Tool{Name: "start"}, func(context.Context, *mcp.CallToolRequest, any) (*mcp.CallToolResult, any, error) {
			s.RemoveTools("` + removed + `")
			return nil, nil, nil
		})
		defer mcp.AddTool[any, any](s, &mcp.Tool{Name: "start"}, nil)
		_ = s.Run(context.Background(), &mcp.StdioTransport{})`
	}
	adaptertest.Run(t, library.GoSDK, []adaptertest.Spec{
		{Says: "a tool that a call removes may be added again", Main: session("start")},
		{Says: "the removal of another is no excuse", Main: session("stop"), Finds: []string{`OP310 tool "start"`}},
	})
}
