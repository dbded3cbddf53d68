package contract

import (
	"fmt"
	"slices"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/model"
)

var defaultConflict = &check.Rule{
	Info: rule.Info{
		Code: "OP215", Name: "default-conflict", Severity: finding.Warning,
		Summary: "a default can never apply, since its flag is required, or a handler's default differs from its schema's",
		Doc: "The help or the schema promises a default that users do not get. A command refuses to run without a required flag, whatever its default. " +
			"mcp-go does not apply the `default` of a schema, so the one in force is the getter's.\n\n" +
			"A zero or -1 only marks absence, and is no fault. Nor is a required flag that the program sets by itself.",
		Bad:  handlerTool(`mcp.WithNumber("limit", mcp.DefaultNumber(20))`, `value := req.GetInt("limit", 50)`),
		Good: handlerTool(`mcp.WithNumber("limit", mcp.DefaultNumber(20))`, `value := req.GetInt("limit", 20)`),
	},
	Run: func(p *check.Pass) {
		requiredDefaults(p)
		eachArguments(p, func(t *model.Tool, args *model.Arguments) {
			for _, read := range args.Reads {
				promised := read.Type.Get("default")
				if read.Default == nil || !promised.Known() || !meaningful(read.Default.Value) || promised.Kind != read.Default.Value.Kind || jsonv.Equal(promised, read.Default.Value) ||
					!read.Proven || t.Defaults || slices.Contains(args.Schema.Get("required").Strings(), read.Name.Text) {
					continue
				}
				p.Report(check.Report{
					Message: fmt.Sprintf("%s takes %s for the argument %q when it is absent, but its schema promises %s", t.Label(), read.Default.Value.Compact(), args.Path+read.Name.Text, promised.Compact()),
					Subject: read.Name.Text,
					Parties: []check.Party{{Role: "read here", Place: read.Default.Place}, {Role: "declared here", Place: declared(p, t, promised)}},
				})
			}
		})
	},
}

// meaningful reports whether a default is known, and does more than mark absence. It may be nil.
func meaningful(n *jsonv.Node) bool {
	return n.Known() && !n.Is(jsonv.Null) && !n.IsFalse() && (!n.Is(jsonv.Number) || n.Text != "0" && n.Text != "-1") && (n.Text != "" || len(n.Items)+len(n.Members) > 0)
}

func requiredDefaults(p *check.Pass) {
	for in := range p.Inputs() {
		if !in.Required || !meaningful(in.Default) || in.Type == "bool" || in.Command == nil || slices.ContainsFunc(in.Intakes(), func(intake *model.Intake) bool { return intake == nil }) {
			continue
		}
		relaxed := slices.ContainsFunc(p.FlagReads, func(read *model.FlagRead) bool {
			return (read.Key == in.Key || !read.Name.Known) && read.Relaxes()
		})
		for _, mark := range in.Value.Requirements {
			if !relaxed && p.Logic.Assures(in.When, mark.When) {
				p.Report(check.Report{
					Message: fmt.Sprintf("%s is required, so its default %s never applies, although the help shows it", in.Spelling(), in.Default.Compact()), Subject: in.Key,
					Parties: []check.Party{{Role: "required here", Place: mark.Place}},
					Context: []check.Party{{Role: "defined here", Place: in.Name.Place}},
				})
			}
		}
	}
}
