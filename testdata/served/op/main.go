// Operations with each of op's tags, and a patch. It serves over stdio, to be compared with its manifest.
package main

import (
	"context"
	"encoding/json"
	"log/slog"
	"math/big"
	"net/netip"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/opvet/opvet/op"
	"github.com/opvet/opvet/op/opmcp"
)

type Window struct {
	From time.Time `json:"from" format:"date-time"`
	Days uint8     `json:"days,omitempty" maximum:"31" default:"7"`
}

type input struct {
	Lane    string            `json:"lane" jsonschema:"The lane" minLength:"1" maxLength:"9" pattern:"^\\w+$"`
	State   *string           `json:"state,omitempty" enum:"open, closed"`
	Ratio   float64           `json:"ratio,omitempty" exclusiveMinimum:"0" exclusiveMaximum:"1.5"`
	Tags    []string          `json:"tags,omitempty" enum:"a,b" default:"a" minItems:"1" maxItems:"2" uniqueItems:"true"`
	Windows map[string]Window `json:"windows,omitempty" default:"{}"`
	Window
}

// everyday has the types that op knows by name or by their methods.
type everyday struct {
	Wait    time.Duration            `json:"wait,omitempty" minimum:"1s" default:"90s"`
	Limits  map[string]time.Duration `json:"limits,omitempty" maximum:"1h"`
	Day     *time.Time               `json:"day" format:"date"`
	Address netip.Addr               `json:"address"`
	Level   slog.Level               `json:"level"`
	Amount  json.Number              `json:"amount"`
	Big     *big.Int                 `json:"big"`
	Raw     json.RawMessage          `json:"raw"`
	Any     []any                    `json:"any"`
	Bytes   []byte                   `json:"bytes"`
	ID      int64                    `json:"id,string"`
	Window  `json:"window"`
}

type login struct {
	Password string `json:"password,omitempty" format:"password" default:"not published"`
	Key      string `json:"key,omitempty"`
	everyday
}

var lanes []any

func init() { lanes = append(lanes, "ci", "nightly") }

func run[In, Out any](context.Context, any, In) (out Out, err error) { return out, nil }

var (
	tagged = op.New(op.Spec{Name: "tagged", MCP: op.MCP{Title: "Tagged", Idempotent: true, Destructive: new(false)}}, run[input, *Window])
	patch  = op.New(op.Spec{Name: "patched", InputSchema: func(s *jsonschema.Schema) {
		s.Properties["lane"].Enum = lanes
		s.Properties["added"] = &jsonschema.Schema{Type: "boolean"}
		delete(s.Properties, "ratio")
	}}, run[*input, any])
	typed      = op.New(op.Spec{Name: "typed"}, run[login, everyday])
	typedPatch = op.New(op.Spec{Name: "typed_patched", InputSchema: func(s *jsonschema.Schema) {
		s.Properties["key"].WriteOnly, s.Properties["key"].Default = true, json.RawMessage(`"not published either"`)
	}}, run[login, any])
	anything = op.New(op.Spec{Name: "anything"}, run[any, struct{ N int }])
)

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	opmcp.Add(s, tagged, nil)
	opmcp.Add(s, patch, nil)
	opmcp.Add(s, typed, nil)
	opmcp.Add(s, typedPatch, nil)
	opmcp.Add(s, anything, nil)
	_ = s.Run(context.Background(), &mcp.StdioTransport{})
}
