package greeter_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
)

// build builds one of the surfaces, which the README promises to be short.
func build(t *testing.T, name string) string {
	t.Helper()
	source, err := os.ReadFile(filepath.Join(name, "main.go"))
	if lines := strings.Count(string(source), "\n"); err != nil || lines >= 40 {
		t.Errorf("%s has %d lines (%v)", name, lines, err)
	}
	binary := filepath.Join(t.TempDir(), name)
	if out, err := exec.Command("go", "build", "-o", binary, "./"+name).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return binary
}

func TestCommand(t *testing.T) {
	binary := build(t, "urfave")
	for line, want := range map[string]string{
		"--name Ann":           "0 Hello, Ann\n",
		"--name Ann --times 2": "0 Hello, Hello, Ann\n",
		"--name Ann --times 0": "2 invalid_input: /times must be at least 1, not 0\n",
		"--name nobody":        "3 stranger: not on the list: nobody\n",
	} {
		cmd := exec.Command(binary, strings.Fields(line)...)
		out, _ := cmd.CombinedOutput() // the exit status is compared
		if got := fmt.Sprint(cmd.ProcessState.ExitCode(), " ", string(out)); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestServer(t *testing.T) {
	c, err := client.NewStdioMCPClient(build(t, "mcpgo"), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = c.Close() }()
	if _, err := c.Initialize(t.Context(), mcp.InitializeRequest{}); err != nil {
		t.Fatal(err)
	}
	tools, err := c.ListTools(t.Context(), mcp.ListToolsRequest{})
	if err != nil || len(tools.Tools[0].InputSchema.Properties) != 2 || len(tools.Tools[0].OutputSchema.Properties) != 1 {
		t.Fatalf("got %+v, %v", tools, err)
	}
	for arguments, want := range map[string]string{
		`{"name":"Ann"}`:    "false Hello, Ann map[text:Hello, Ann]",
		`{}`:                "true invalid_input: /name is required <nil>",
		`{"name":"nobody"}`: "true stranger: not on the list: nobody <nil>",
	} {
		reply, err := c.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "greet", Arguments: json.RawMessage(arguments)}})
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintf("%t %s %v", reply.IsError, mcp.GetTextFromContent(reply.Content[0]), reply.StructuredContent); got != want {
			t.Errorf("%s: got %q, want %q", arguments, got, want)
		}
	}
}
