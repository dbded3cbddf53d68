// Package contract holds the rules about a tool's name, types and schemas, and its handler's reading of them.
package contract

import (
	"fmt"
	"strings"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/model"
)

// Rules are the package's rules.
var Rules = []*check.Rule{
	projectionContract, projectionBinding, toolName, contractType, schemaTag, fieldDuplicate, schemaInvalid, schemaPortability,
	argUndeclared, argType, argRequired, argsIndex, outputMismatch, stdioWrite, defaultConflict, resourceTemplate,
	secretResult, refDangling, refExternal, manifestInvalid, genericResult, manifestDrift,
}

// typedTool is an example that registers a tool whose input has the given fields.
func typedTool(fields string) string {
	return "type input struct {\n" + strings.ReplaceAll(fields, "'", "`") + `
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool[input, any](s, &mcp.Tool{Name: "search"}, nil)
}`
}

const maxToolName = 128

var toolName = &check.Rule{
	Info: rule.Info{
		Code: "OP203", Name: "tool-name", Severity: finding.Warning,
		Summary: "a tool's name breaks the rules of the MCP specification",
		Doc:     "A name has 1 to 128 characters, each an ASCII letter, a digit, `_`, `-` or `.`. The libraries serve other names all the same, and some clients then refuse the tool or the whole server.",
		Bad: `func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool[any, any](s, &mcp.Tool{Name: "list files"}, nil)
}`,
		Good: `func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	mcp.AddTool[any, any](s, &mcp.Tool{Name: "list_files"}, nil)
}`,
	},
	Run: func(p *check.Pass) {
		for _, t := range p.Tools {
			name, why := t.Name.Text, ""
			bad := strings.IndexFunc(name, func(r rune) bool {
				return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("_-.", r)
			})
			switch {
			case !t.Name.Known || !t.Complete:
				continue
			case name == "":
				why = "is empty"
			case bad >= 0:
				why = fmt.Sprintf(`holds %q, where MCP allows only ASCII letters, digits, "_", "-" and "."`, string([]rune(name[bad:])[0]))
			case len(name) > maxToolName:
				why = fmt.Sprintf("has more than the %d characters that MCP allows", maxToolName)
			default:
				continue
			}
			p.Report(check.Report{
				Message: fmt.Sprintf("tool name %q %s; clients may refuse it", name, why), Subject: name,
				Parties: []check.Party{{Role: "named here", Place: t.Name.Place}},
				Context: []check.Party{{Role: "declared here", Place: model.Place{At: t.At}}},
			})
		}
	},
}

var contractType = &check.Rule{
	Info: rule.Info{
		Code: "OP204", Name: "contract-type", Severity: finding.Error,
		Summary: "an input or output type makes the library panic, or gets a schema that its JSON form contradicts",
		Doc: "The reflectors refuse functions, channels, maps whose keys are not text, and types that contain themselves, and an input must be an object. " +
			"google/jsonschema-go infers a schema from a type's structure alone, so it is wrong for `json.RawMessage`, for `[]byte` in a result, " +
			"for a type that marshals as text, for the `,string` option, and for an embedded struct with a JSON name.\n\n" +
			"Change the type, or give the tool a schema of its own, which turns inference off.",
		Bad:  typedTool("\tFilter json.RawMessage 'json:\"filter\"'"),
		Good: typedTool("\tFilter map[string]any 'json:\"filter\"'"),
	},
	Run: func(p *check.Pass) {
		reportObserved(p, typeFault)
		operationTypes(p)
	},
}

var schemaTag = &check.Rule{
	Info: rule.Info{
		Code: "OP205", Name: "schema-tag", Severity: finding.Error,
		Summary: "the schema library in use, at its version, rejects, misreads or ignores a tag",
		Doc: "The two reflectors read the same tag in different ways. To google/jsonschema-go, which the go-sdk uses, `jsonschema` is a description. " +
			"To invopop/jsonschema it is a list of `key=value` options, in which a comma ends a description unless it is written `\\\\,`.\n\n" +
			"mcp-go uses invopop's reflector before v0.46 and Google's from then on, to which it adds `enum=` and `jsonschema_description` in v0.57.",
		Bad:  typedTool("\tQuery string 'json:\"query\" jsonschema:\"required,description=Words to find\"'"),
		Good: typedTool("\tQuery string 'json:\"query\" jsonschema:\"Words to find\"'"),
	},
	Run: func(p *check.Pass) {
		reportObserved(p, tagFault)
		operationTags(p)
	},
}

var fieldDuplicate = &check.Rule{
	Info: rule.Info{
		Code: "OP206", Name: "field-duplicate", Severity: finding.Error,
		Summary: "two fields or properties share a JSON name",
		Doc:     "The schema gets one property, and the decoder fills at most one of the fields, not always the one that the property describes. A field that hides an embedded one of the same Go name is fine.",
		Bad:     typedTool("\tFrom string 'json:\"path\"'\n\tTo   string 'json:\"path\"'"),
		Good:    typedTool("\tFrom string 'json:\"from\"'\n\tTo   string 'json:\"to\"'"),
	},
	Run: func(p *check.Pass) {
		reportObserved(p, keyFault)
		operationKeys(p)
	},
}
