package contract

import (
	"fmt"
	"strings"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
	"github.com/opvet/opvet/internal/manifest"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/model"
)

// rawTool is an example that registers a tool with the given schema.
func rawTool(text string) string {
	return "const schema = `" + text + "`" + `

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	s.AddTool(&mcp.Tool{Name: "search", InputSchema: json.RawMessage(schema)}, nil)
}`
}

var schemaInvalid = &check.Rule{
	Info: rule.Info{
		Code: "OP207", Name: "schema-invalid", Severity: finding.Error,
		Summary: "a schema fails its metaschema or contradicts itself",
		Doc: "The schema is not JSON, is missing, or is no valid JSON Schema; or it requires a property that it does not declare, " +
			"or has a default or an enum value that it refuses itself. A pattern must suit Go's `regexp` too where the library compiles it.",
		Bad:  rawTool(`{"type": "object", "properties": {"limit": {"type": "integer", "default": "10"}}}`),
		Good: rawTool(`{"type": "object", "properties": {"limit": {"type": "integer", "default": 10}}}`),
	},
	Run: func(p *check.Pass) {
		reportObserved(p, schemaFault)
		operationDefaults(p)
		schemaFaults(schema.Invalid)(p)
		schemaFaults(schema.BadPattern)(p)
		headerFaults(p)
	},
}

var refDangling = &check.Rule{
	Info: rule.Info{
		Code: "OP401", Name: "ref-dangling", Severity: finding.Error,
		Summary: "a local `$ref` resolves to nothing, or points into an unsupported namespace",
		Doc:     "The go-sdk's generic `AddTool` panics on it. Elsewhere the schema is published as it is, and whoever validates with it fails or validates nothing. References may be recursive.",
		Bad:     rawTool(`{"type": "object", "$defs": {"path": {"type": "string"}}, "properties": {"in": {"$ref": "#/$defs/Path"}}}`),
		Good:    rawTool(`{"type": "object", "$defs": {"path": {"type": "string"}}, "properties": {"in": {"$ref": "#/$defs/path"}}}`),
	},
	Run: func(p *check.Pass) {
		schemaFaults(schema.RefDangling)(p)
		manifestFaults(p, manifest.CodeDangling)
	},
}

var refExternal = &check.Rule{
	Info: rule.Info{
		Code: "OP402", Name: "ref-external", Severity: finding.Error,
		Summary: "a `$ref` leaves the document",
		Doc:     "A contract stands alone: opvet never fetches a reference, and clients are not expected to. Copy the schema into `$defs`.",
		Bad:     rawTool(`{"type": "object", "properties": {"in": {"$ref": "https://example.com/path.json"}}}`),
		Good:    rawTool(`{"type": "object", "$defs": {"path": {"type": "string"}}, "properties": {"in": {"$ref": "#/$defs/path"}}}`),
	},
	Run: func(p *check.Pass) {
		schemaFaults(schema.RefExternal)(p)
		manifestFaults(p, manifest.CodeExternal)
	},
}

// schemaFaults returns the check that reports one kind of fault in the schemas of tools that nobody can still add to.
func schemaFaults(kind schema.Kind) func(*check.Pass) {
	return func(p *check.Pass) {
		for _, t := range p.Tools {
			if !t.Complete || kind == schema.BadPattern && !t.Resolves {
				continue
			}
			reportFaults(p, t, "input", t.Input, kind)
			if t.Output != nil {
				reportFaults(p, t, "output", t.Output, kind)
			}
		}
	}
}

func reportFaults(p *check.Pass, t *model.Tool, which string, root *jsonv.Node, kind schema.Kind) {
	for _, fault := range p.SchemaFaults(root) {
		if fault.Kind == kind && (t.Defaults || !marksAbsence(root, fault)) {
			reportFault(p, t, which, root, fault)
		}
	}
}

func reportFault(p *check.Pass, t *model.Tool, which string, root *jsonv.Node, fault schema.Fault) {
	// The fault sits on its own value, or else on the nearest one around it whose place is known.
	at, tokens := p.Origins[fault.Node], jsonv.Tokens(fault.Path)
	for n := len(tokens); !at.Valid() && n >= 0; n-- {
		at = p.Origins[root.At(tokens[:n]...)]
	}
	if !at.Valid() {
		at = t.At
	}
	message := fmt.Sprintf("%s schema of %s: %s", which, t.Label(), fault.Message)
	if t.Resolves && fault.Kind >= schema.RefDangling {
		message += "; AddTool panics"
	}
	context := []check.Party{{Role: "the tool", Place: t.Name.Place}}
	if len(tokens) > 0 {
		context = append(context, check.Party{Role: "in this schema", Place: model.Place{At: p.Origins[root.At(tokens[:len(tokens)-1]...)]}})
	}
	p.Report(check.Report{
		Message: message, Subject: fault.Message, Context: context,
		Parties: []check.Party{{Role: "written here", Place: model.Place{At: at}}},
	})
}

// marksAbsence reports whether the fault is only an empty default that its schema refuses, as it does beside
// an enum or a pattern. Programs write that to say that there is no default. It is harmless unless the
// library applies defaults, which it then checks.
func marksAbsence(root *jsonv.Node, fault schema.Fault) bool {
	return strings.HasSuffix(fault.Path, "/default") && fault.Node.Is(jsonv.String) && fault.Node.Text == "" &&
		model.Fits(root.At(jsonv.Tokens(strings.TrimSuffix(fault.Path, "/default"))...), []string{"string"})
}
