package op_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The two versions of the operation in docs/op.md do the same, on both surfaces.
func TestTwinsAgree(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "twin")
	if out, err := exec.Command("go", "build", "-o", binary, "./testdata/twin").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for _, twin := range []string{"op", "plain"} {
		t.Setenv("TWIN", twin)
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: exec.Command(binary)}, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range []struct{ line, arguments, want string }{ // want is empty for a refusal
			{"db", `{"name":"db"}`, "db 1h0m0s shared map[]"},
			{"db --ttl 90s --mode exclusive --labels a=b", `{"name":"db","ttl":"90s","mode":"exclusive","labels":{"a":"b"}}`, "db 1m30s exclusive map[a:b]"},
			{"db --ttl 90", `{"name":"db","ttl":"90"}`, ""},
			{"db --mode both", `{"name":"db","mode":"both"}`, ""},
			{"", `{}`, ""},
		} {
			out, err := exec.Command(binary, strings.Fields("grant "+c.line)...).Output()
			if (err != nil) != (c.want == "") || err == nil && string(out) != fmt.Sprintf("{\n  \"id\": %q\n}\n", c.want) {
				t.Errorf("%s: grant %s: got %s, %v", twin, c.line, out, err)
			}
			reply, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "grant", Arguments: json.RawMessage(c.arguments)})
			if refused := err != nil || reply.IsError; refused != (c.want == "") || !refused && fmt.Sprint(reply.StructuredContent) != "map[id:"+c.want+"]" {
				t.Errorf("%s: %s: got %+v, %v", twin, c.arguments, reply, err)
			}
		}
		if err := session.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestThePageShowsTheTwins(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	page, lines := read("../docs/op.md"), map[string]int{}
	for _, name := range []string{"op", "plain"} {
		_, code, _ := strings.Cut(read("testdata/twin/"+name+".go"), "\n)\n\n") // after the imports
		lines[name] = strings.Count(code, "\n")
		if !strings.Contains(page, fmt.Sprintf("%d lines:\n\n```go\n%s```", lines[name], code)) {
			t.Errorf("docs/op.md does not show the %d lines of %s.go", lines[name], name)
		}
	}
	if 2*lines["op"] > lines["plain"] {
		t.Errorf("op takes more than half the lines: %v", lines)
	}
}
