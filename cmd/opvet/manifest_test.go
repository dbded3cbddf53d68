package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/manifest"
	"github.com/opvet/opvet/internal/manifest/diff"
	"github.com/opvet/opvet/internal/manifest/toolslist"
)

// writeManifest returns the manifest of the package that pattern names from dir.
func writeManifest(t *testing.T, dir, pattern string, env ...string) []byte {
	t.Helper()
	file := filepath.Join(t.TempDir(), "manifest.json")
	cmd := exec.Command("opvet", "manifest", "write", pattern, "--out", file)
	cmd.Dir = dir
	cmd.Env = slices.Concat(cmd.Environ(), []string{"OPVET_CACHE=off"}, env)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

var hauler = filepath.Join("..", "..", "examples", "hauler")

// TestManifestIsToolsList runs servers, and demands that their manifests say exactly what they list.
func TestManifestIsToolsList(t *testing.T) {
	t.Parallel()
	if err := downloadLibraries(); err != nil {
		t.Fatal(err)
	}
	served := filepath.Join(libraries, "served")
	for _, dir := range []string{filepath.Join(served, "gosdk"), filepath.Join(served, "mcpgo"), filepath.Join(served, "op"), hauler} {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			tools := listTools(t, dir)
			data := writeManifest(t, dir, ".")
			doc, faults := manifest.Read(data)
			if len(faults) > 0 || bytes.Contains(data, []byte(`"unresolved"`)) || len(doc.Operations) != len(tools) || len(tools) < 3 {
				t.Fatalf("%d tools, faults %v:\n%s", len(tools), faults, data)
			}
			doc.Commands, doc.Prompts, doc.Resources = nil, nil, nil
			for _, c := range diff.Compare(doc, manifestOfList(t, tools)) {
				// tools/list has no place for errors, and the client drops the hints that have their default.
				if !strings.HasPrefix(c.Where, "error ") && !strings.HasSuffix(c.Message, "Hint changed from false to none") {
					t.Errorf("the manifest of its tools/list differs: %+v", c)
				}
			}
			for _, tool := range tools {
				declared := doc.Methods()[tool.Name]
				if len(declared) != 1 {
					t.Fatalf("%s is listed %d times", tool.Name, len(declared))
				}
				o := declared[0]
				result := o.Result
				if name, ok := strings.CutPrefix(result.Get("$ref").Str(), "#/components/schemas/"); ok {
					result = doc.Schemas[name]
				}
				for part, pair := range map[string][2]*jsonv.Node{
					"input":       {plain(o.Request), plain(nodeOf(t, tool.InputSchema))},
					"result":      {result, nodeOf(t, tool.OutputSchema)},
					"annotations": {hints(t, o.Annotations), nodeOf(t, tool.Annotations)},
					"description": {jsonv.NewString(o.Description), jsonv.NewString(tool.Description)},
				} {
					if !jsonv.Equal(pair[0], pair[1]) {
						t.Errorf("%s of %s:\nmanifest %s\nserver   %s", part, tool.Name, pair[0].Compact(), pair[1].Compact())
					}
				}
			}
		})
	}
}

// manifestOfList returns the manifest that --tools makes of a server's tools.
func manifestOfList(t *testing.T, tools []*mcp.Tool) *manifest.Document {
	t.Helper()
	data, err := json.Marshal(tools)
	m, faults := toolslist.Normalize(data)
	if err != nil || m == nil {
		t.Fatal(err, faults)
	}
	doc, found := manifest.Read(m.Bytes())
	if doc == nil {
		t.Fatal(found)
	}
	return doc
}

func listTools(t *testing.T, dir string) []*mcp.Tool {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "server.exe")
	if out, err := exec.Command("go", "-C", dir, "build", "-o", binary).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	server := exec.Command(binary, "mcp", "--state", t.TempDir()) // only hauler reads its arguments
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Close() }()
	list, err := session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return list.Tools
}

// nodeOf returns the JSON form of what a server has sent, or nil if that is null or {}.
func nodeOf[T any](t *testing.T, value T) *jsonv.Node {
	t.Helper()
	data, err := json.Marshal(value)
	n, _ := jsonv.Parse(data)
	if err != nil || n == nil {
		t.Fatal(err)
	}
	if len(n.Members) == 0 {
		return nil
	}
	return n
}

// hints passes annotations through the client's type, which drops those that have their default.
func hints(t *testing.T, n *jsonv.Node) *jsonv.Node {
	t.Helper()
	var annotations *mcp.ToolAnnotations
	if err := json.Unmarshal(n.Compact(), &annotations); err != nil {
		t.Fatal(err)
	}
	return nodeOf(t, annotations)
}

// plain removes from an input schema what params cannot say: empty lists, and the order of required.
func plain(s *jsonv.Node) *jsonv.Node {
	s = s.Without()
	s.Set("properties", jsonv.NewObject(s.Get("properties").Fields()...))
	s.Set("required", jsonv.NewStrings(slices.Sorted(slices.Values(s.Get("required").Strings()))...))
	return s
}

// TestManifestIsTheSameEverywhere writes hauler's manifest under other conditions than the checked-in one was.
func TestManifestIsTheSameEverywhere(t *testing.T) {
	t.Parallel()
	want, err := os.ReadFile(filepath.Join(hauler, "contracts", "hauler.manifest.json"))
	if err != nil {
		t.Fatal(err)
	}
	for name, got := range map[string][]byte{
		"one core, from a subfolder": writeManifest(t, filepath.Join(hauler, "queue"), "..", "GOMAXPROCS=1"),
		"many cores, for Windows":    writeManifest(t, hauler, ".", "GOMAXPROCS=16", "GOOS=windows", "GOARCH=arm64", "CGO_ENABLED=0"),
	} {
		for _, difference := range manifest.Drift(want, got) {
			t.Errorf("%s: %s", name, difference.Message)
		}
	}
}
