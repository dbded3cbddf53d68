package eval_test

import (
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

// gaps checks the number of places that are recorded as not analysed.
func gaps(want int) func(*testing.T, *model.Model) {
	return func(t *testing.T, m *model.Model) {
		t.Helper()
		if len(m.Gaps) != want {
			t.Errorf("the gaps are %+v, want %d", m.Gaps, want)
		}
	}
}

func TestTablesOfTools(t *testing.T) {
	const decls = `type group struct { on bool; tool mcp.Tool }
		type belt struct{ groups map[string]*group }
		func newBelt() *belt { return &belt{map[string]*group{"a": {tool: mcp.NewTool("a")}, "b": {tool: mcp.NewTool("b")}}} }
		func (b *belt) has(name string) bool { return b.groups[name] != nil }
		func (b *belt) mount(s *server.MCPServer) { for _, g := range b.groups { s.AddTool(g.tool, nil) } }
		var find func(string) *group`
	const mount = "\nb.mount(server.NewMCPServer(\"demo\", \"1\"))"
	adaptertest.Run(t, library.MCPGo, []adaptertest.Spec{
		{
			Says:  "putting back what was found under an unknown key adds no entry",
			Decls: decls, Check: gaps(0),
			Main: `b, name := newBelt(), time.Now().String()
				g, ok := b.groups[name]
				if !ok { os.Exit(1) }
				g.on = true
				b.groups[name] = g` + mount,
		},
		{
			Says:  "putting anything else there may",
			Decls: decls, Check: gaps(1),
			Main: "b, name := newBelt(), time.Now().String()\nb.groups[name] = find(name)" + mount,
		},
		{
			Says: "a map may have the declarations as its keys",
			Main: `s, a, b := server.NewMCPServer("demo", "1"), mcp.NewTool("a"), mcp.NewTool("a")
				for tool, handler := range map[*mcp.Tool]server.ToolHandlerFunc{&a: nil, &b: nil} { s.AddTool(*tool, handler) }`,
			Finds: []string{"OP310"}, Check: gaps(0),
		},
		{
			Says:  "a callback that holds the table is followed, and so does not open it",
			Decls: decls, Check: gaps(0),
			Main: `b := newBelt()
				b.mount(server.NewMCPServer("demo", "1", server.WithToolFilter(func(_ context.Context, tools []mcp.Tool) []mcp.Tool {
					if b.has(tools[0].Name) { return tools }
					return nil
				})))`,
		},
	}, library.MCPGoServer)
}

func TestStandaloneRunsOnce(t *testing.T) {
	adaptertest.Run(t, library.Cobra, []adaptertest.Spec{{
		Says: "a function that is called beside a callback is not run again for that callback's sake",
		Decls: `var root = &cobra.Command{Use: "app"}
			func get() *cobra.Command { return &cobra.Command{Use: "get"} }
			func addAll() { root.AddCommand(get()) }
			func init() {
				root.SetHelpFunc(func(*cobra.Command, []string) {})
				addAll()
			}`,
		Main: "_ = root.Execute()",
		Check: func(t *testing.T, m *model.Model) {
			if root := m.Commands[0]; len(root.Children) != 1 || len(root.ChildrenOpen) > 0 {
				t.Errorf("the root has %d commands and %d openings, want 1 and 0", len(root.Children), len(root.ChildrenOpen))
			}
		},
	}})
}

func TestStoresOfCallbacks(t *testing.T) {
	const mount = "s := server.NewMCPServer(\"demo\", \"1\")\ns.AddTool(mcp.NewTool(\"ping\"), nil)\n"
	adaptertest.Run(t, library.MCPGo, []adaptertest.Spec{
		{
			Says: "what a callback stores in a variable is within reach of the code that goes on",
			Main: mount + `var tools []mcp.Tool
				time.AfterFunc(1, func() { tools = append(tools, mcp.NewTool("click")) })
				for _, tool := range tools { s.AddTool(tool, nil) }`,
		},
		{
			Says: "what it drops is not",
			Main: mount + `time.AfterFunc(1, func() { _ = mcp.NewTool("click") })`, Finds: []string{`OP102 tool "click"`},
		},
	}, library.MCPGoServer)
}
