package contract

import (
	"fmt"
	"slices"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/model"
)

// maxPortableName is the longest name of a tool that OpenAI's API takes.
const maxPortableName = 64

var schemaPortability = &check.Rule{
	Info: rule.Info{
		Code: "OP208", Name: "schema-portability", Severity: finding.Warning,
		Summary: "a valid tool has a form that a major client refuses",
		Doc: "One such tool often takes every tool of its server with it.\n\n" + `| Form | Refused by |
|---|---|
| oneOf, anyOf, allOf or not at the root of the input | [OpenAI's API](https://github.com/langchain-ai/langchainjs/issues/9804), and for the first three [Anthropic's](https://github.com/anthropics/claude-code/issues/40075) |
| An input without properties | [OpenAI's API](https://github.com/containers/kubernetes-mcp-server/issues/717) |
| An array without items in the input | [OpenAI's API](https://github.com/apify/apify-mcp-server/issues/36) |
| An argument whose name is not 1 to 64 ASCII letters, digits, underscores, hyphens and dots | [Anthropic's API](https://github.com/anthropics/claude-code/issues/79418) |
| The bare schema true for a property of the input or the output | [Claude Code](https://github.com/anthropics/claude-code/issues/92900), [OpenCode](https://github.com/anomalyco/opencode/pull/49484) |
| The bare schema true deeper in the input | [Fireworks](https://github.com/androidStern-personal/openclaw-mcp-adapter/pull/9) |
| An output whose root is no object | [The TypeScript SDK](https://github.com/opentokenz/mcpx/issues/28) |
| A tool's name of more than 64 characters | [OpenAI's API](https://github.com/microsoft/foundry-dev-tools/issues/723) |` + "\n\nThe type `[\"null\", \"array\"]` of an ordinary slice, and a dot in a name, are not reported.",
		Bad:  rawTool(`{"type": "object", "properties": {"labels": {"type": "array"}}}`),
		Good: rawTool(`{"type": "object", "properties": {"labels": {"type": "array", "items": {"type": "string"}}}}`),
	},
	Run: func(p *check.Pass) {
		for _, t := range p.Tools {
			// A schema that the library itself refuses is another rule's.
			refused := slices.ContainsFunc(p.Observations, func(o model.Observation) bool { return o.Tool == t })
			if !t.Complete || refused {
				continue
			}
			for _, fault := range p.SchemaFaults(t.Input) {
				if fault.Path == "" && t.Empty {
					fault.Message += ", which takes a raw schema or another release of the library, since this one leaves that out"
				}
				if fault.Refused(true) && (fault.Path != "" || blamedForNoProperties(t)) {
					reportFault(p, t, "input", t.Input, fault)
				}
			}
			for _, fault := range p.SchemaFaults(t.Output) {
				if fault.Refused(false) && t.Operation == nil {
					reportFault(p, t, "output", t.Output, fault)
				}
			}
			if n := len(t.Name.Text); n > maxPortableName && n <= maxToolName {
				p.Report(check.Report{
					Message: fmt.Sprintf("tool name %q has %d characters; OpenAI's API refuses more than %d", t.Name.Text, n, maxPortableName), Subject: t.Name.Text,
					Parties: []check.Party{{Role: "named here", Place: t.Name.Place}},
				})
			}
		}
	},
}

// blamedForNoProperties reports whether the program itself has written an input schema without properties, and serves it as it is.
func blamedForNoProperties(t *model.Tool) bool {
	return t.Registered && !t.Inferred && t.Operation == nil
}
