package contract

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/model"
)

func totalTool(result string) string {
	return "type total struct {\n\tSum int `json:\"sum\"`\n}" + `

func main() {
	s := server.NewMCPServer("demo", "1.0.0")
	s.AddTool(mcp.NewTool("total", mcp.WithOutputSchema[total]()),
		func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return mcp.` + result + `, nil
		})
}`
}

var outputMismatch = &check.Rule{
	Info: rule.Info{
		Code: "OP213", Name: "output-mismatch", Severity: finding.Error,
		Summary: "a tool declares an output schema that a successful result of its handler cannot satisfy",
		Doc: "The MCP specification demands structured content that follows the output schema in every result but an error, and clients that check refuse the call. " +
			"The result has none, lacks a required property, has one that the schema forbids, or has a value of another type. " +
			"A helper program, and one in a top folder such as `test` or `e2e`, may do so on purpose and is spared.",
		Bad: totalTool(`NewToolResultText("3")`), Good: totalTool("NewToolResultStructuredOnly(total{Sum: 3})"),
	},
	Run: func(p *check.Pass) {
		if p.Unshipped() { // a server for tests may break its schema on purpose
			return
		}
		for _, t := range p.Tools {
			fits := func(r model.ToolResult) bool { return mismatch(r, t.Output) == "" }
			// A type that is no object under a schema that says so is OP204's.
			if !t.Output.Is(jsonv.Object) || t.Result != nil && t.Result.Base().Kind != reflect.Struct && t.Result.Base().Kind != reflect.Map {
				continue
			}
			noneFits := !slices.ContainsFunc(t.Results, fits)
			for _, r := range t.Results {
				if !fits(r) && (r.Proven || noneFits) {
					p.Report(check.Report{
						Message: fmt.Sprintf("%s has an output schema, but this result %s; a client that validates refuses it", t.Label(), mismatch(r, t.Output)),
						Parties: []check.Party{{Role: "made here", Place: r.Place}},
						Context: []check.Party{{Role: "the tool", Place: t.Name.Place}},
					})
				}
			}
		}
	},
}

func mismatch(r model.ToolResult, s *jsonv.Node) string {
	if r.Structured == nil {
		return "has no structured content"
	}
	return contradiction(r.Structured, s, "")
}

// contradiction says how the value n at a path surely breaks the schema s, or returns "".
func contradiction(n, s *jsonv.Node, path string) string {
	kind := map[jsonv.Kind]string{jsonv.Bool: "boolean", jsonv.Number: "number", jsonv.String: "string", jsonv.Array: "array", jsonv.Object: "object"}[n.Kind]
	if kind == "" || !s.Is(jsonv.Object) || s.Open {
		return ""
	}
	if !model.Fits(s, []string{kind}) {
		what := "is"
		if path != "" {
			what = fmt.Sprintf("has %q", strings.TrimSuffix(path, "."))
		}
		return fmt.Sprintf("%s of type %s, where the schema says %s", what, kind, strings.Join(schema.Types(s), " or "))
	}
	for _, name := range s.Get("required").Strings() {
		if n.Is(jsonv.Object) && !n.Open && n.Member(name) == nil {
			return fmt.Sprintf("lacks the required property %q", path+name)
		}
	}
	properties := s.Get("properties")
	for _, member := range n.Fields() {
		switch property := properties.Get(member.Key); {
		case member.Maybe:
		case property != nil:
			if why := contradiction(member.Value, property, path+member.Key+"."); why != "" {
				return why
			}
		case s.Get("additionalProperties").IsFalse() && properties.Is(jsonv.Object) && !properties.Open && s.Get("patternProperties") == nil && member.Value.Known():
			return fmt.Sprintf("has the property %q, which the schema forbids", path+member.Key)
		}
	}
	return ""
}
