//go:build tsc

package opmcp_test

import (
	"context"
	"encoding/json"
	"log"
	"math/big"
	"net/netip"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opmcp"
)

const officialClient = "@modelcontextprotocol/sdk@1.32.3"

// TestMain makes the test binary the server that the client starts.
func TestMain(m *testing.M) {
	if os.Getenv("OPMCP_TEST_SERVER") == "" {
		m.Run()
	} else if err := varied().Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}

// everyResult has a field of each type whose form in a result is not the obvious one.
type everyResult struct {
	Wait    time.Duration     `json:"wait"`
	At      time.Time         `json:"at"`
	Day     time.Time         `json:"day" format:"date"`
	Address netip.Addr        `json:"address"`
	Mode    *mode             `json:"mode"`
	Number  json.Number       `json:"number"`
	Big     *big.Int          `json:"big"`
	Bytes   []byte            `json:"bytes"`
	Any     any               `json:"any"`
	Raw     json.RawMessage   `json:"raw"`
	List    []any             `json:"list"`
	Labels  map[string]string `json:"labels"`
}

func varied() *mcp.Server {
	server := newServer()
	types := func(_ context.Context, _ none, in everything) (everyResult, error) {
		return everyResult{Wait: in.Wait, At: in.At, Day: in.At, Address: in.Address, Number: in.Number, Bytes: in.Bytes, Any: in.Any, Raw: in.Raw}, nil
	}
	opmcp.Add(server, op.New(op.Spec{Name: "types", MCP: op.MCP{Title: "Types", ReadOnly: true}}, types), none{})
	opmcp.Add(server, op.New(op.Spec{Name: "patched", InputSchema: func(s *jsonschema.Schema) {
		s.Properties["open"], s.Properties["closed"] = &jsonschema.Schema{}, &jsonschema.Schema{Not: &jsonschema.Schema{}}
	}}, func(context.Context, none, input) (none, error) { return none{}, nil }), none{})
	opmcp.Add(server, op.New(op.Spec{Name: "maps"}, func(_ context.Context, _ none, in map[string]any) (map[string]any, error) { return in, nil }), none{})
	opmcp.Add(server, op.New(op.Spec{Name: "untyped"}, func(context.Context, none, any) (any, error) { return nil, nil }), none{})
	opmcp.Add(server, op.New(op.Spec{Name: "panics"}, func(context.Context, none, none) (summary, error) { panic("always") }), none{})
	return server
}

// TestOfficialTypeScriptClient needs npm. That client refuses a whole list of tools over one schema that it does not like.
func TestOfficialTypeScriptClient(t *testing.T) {
	dir := t.TempDir()
	server, err := os.Executable()
	if err == nil {
		err = os.CopyFS(dir, os.DirFS("testdata"))
	}
	if err != nil {
		t.Fatal(err)
	}
	run := func(name string, args ...string) string {
		cmd := exec.Command(name, args...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", name, err, out)
		}
		return string(out)
	}
	run("npm", "install", "--prefix", ".", "--ignore-scripts", "--no-audit", "--no-fund", officialClient)
	got := run("node", "client.mjs", server, `[
		{"name": "panics"},
		{"name": "types"},
		{"name": "types", "arguments": {"wait": "1500us", "at": "2027-01-31", "address": "::1", "number": 1.5, "bytes": [1], "any": [1], "raw": "a"}},
		{"name": "types", "arguments": {"wait": 1}},
		{"name": "patched", "arguments": {"open": 1}},
		{"name": "maps", "arguments": {"a": null}},
		{"name": "untyped"}]`)
	expect(t, got, `maps panics patched types untyped
panics internal
types {"wait":"1m0s","at":"0001-01-01T00:00:00Z","day":"0001-01-01","address":"","mode":null,"number":0,"big":null,"bytes":"","any":null,"raw":null,"list":[],"labels":{}}
types {"wait":"1.5ms","at":"2027-01-31T00:00:00Z","day":"2027-01-31","address":"::1","mode":null,"number":1.5,"big":null,"bytes":"AQ==","any":[1],"raw":"a","list":[],"labels":{}}
types invalid_input
patched {}
maps {"a":null}
untyped undefined
`)
}
