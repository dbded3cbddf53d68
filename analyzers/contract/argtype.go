package contract

import (
	"fmt"
	"slices"
	"strings"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/model"
)

var argType = &check.Rule{
	Info: rule.Info{
		Code: "OP210", Name: "arg-type", Severity: finding.Error,
		Summary: "a handler reads an argument as a type that it cannot arrive as",
		Doc: "`GetString` converts nothing, and gives its default for a number, a boolean or an array. In a `map[string]any`, every number is a `float64` and every array a `[]any`.\n\n" +
			"A handler that tries several types is fine if one of them fits.\n\n" +
			"A call may leave out its arguments where all are optional. mcp-go's `Params.Arguments` is then nil, and an unchecked assertion of it panics; use `GetArguments`.",
		Bad:  handlerTool(`mcp.WithBoolean("all")`, `value := req.GetString("all", "false")`),
		Good: handlerTool(`mcp.WithBoolean("all")`, `value := req.GetBool("all", false)`),
	},
	Run: func(p *check.Pass) {
		absentArguments(p)
		eachArguments(p, func(t *model.Tool, args *model.Arguments) {
			taken := map[string]bool{}
			for _, read := range args.Reads {
				fits := func(use model.ArgUse) bool { return suits(use, read.Type) }
				taken[read.Name.Text] = taken[read.Name.Text] || read.Escaped || slices.ContainsFunc(read.Uses, fits)
			}
			for _, read := range args.Reads {
				i := slices.IndexFunc(read.Uses, func(use model.ArgUse) bool {
					return !suits(use, read.Type) && (use.Panics || !taken[read.Name.Text])
				})
				if i >= 0 && read.Type != nil && read.Proven && !args.Altered {
					taken[read.Name.Text] = true
					mistyped(p, t, args, read, read.Uses[i])
				}
			}
		})
	},
}

// suits reports whether a use can work on a value that follows the schema s.
func suits(use model.ArgUse, s *jsonv.Node) bool {
	return model.Fits(s, use.Accepts) && (use.Items == nil || model.Fits(s.Get("items"), use.Items))
}

var decodedAs = map[string]string{
	"string": "a string", "integer": "a float64", "number": "a float64", "boolean": "a bool", "array": "a []any", "object": "a map[string]any",
}

func mistyped(p *check.Pass, t *model.Tool, args *model.Arguments, read *model.ArgRead, use model.ArgUse) {
	types := slices.DeleteFunc(schema.Types(read.Type), func(name string) bool { return name == "null" })
	message := fmt.Sprintf("%s reads the argument %q %s, but ", t.Label(), args.Path+read.Name.Text, use.Via)
	switch {
	case len(types) == 0:
		message += "no JSON value is decoded as that; " + use.Effect
	case model.Fits(read.Type, use.Accepts):
		message += fmt.Sprintf("its schema says that the items are of type %s; it takes none of them", strings.Join(schema.Types(read.Type.Get("items")), " or "))
	case len(use.Accepts) == 0:
		message += fmt.Sprintf("it arrives as %s; %s", decodedAs[types[0]], use.Effect)
	default:
		message += fmt.Sprintf("its schema says %s; %s", strings.Join(types, " or "), use.Effect)
		if getter := use.Instead[types[0]]; getter != "" {
			message += "; use " + getter
		}
	}
	p.Report(check.Report{
		Message: message, Subject: read.Name.Text,
		Parties: []check.Party{{Role: "read here", Place: read.Name.Place}, {Role: "declared here", Place: declared(p, t, read.Type)}},
		Context: []check.Party{{Role: "converted here", Place: use.Place}},
	})
}

// absentArguments reports the handlers that assert arguments which a valid call may leave out.
func absentArguments(p *check.Pass) {
	for _, server := range p.Servers {
		for _, change := range server.Changes {
			t := change.Tool
			if !server.Direct || t == nil || len(t.Arguments) == 0 || t.Arguments[0].Asserted == nil || !closed(t, t.Arguments[0]) {
				continue
			}
			if required := t.Input.Get("required"); required == nil || required.Known() && len(required.Items) == 0 {
				p.Report(check.Report{
					Message: t.Label() + " asserts that its arguments are a map, but all are optional, and a call without any has nil; the handler panics; use GetArguments",
					Parties: []check.Party{{Role: "asserted here", Place: *t.Arguments[0].Asserted}},
					Context: []check.Party{{Role: "the tool", Place: t.Name.Place}},
				})
			}
		}
	}
}
