package house

import (
	"fmt"
	"slices"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/internal/tokens"
	"github.com/opvet/opvet/model"
)

var tokenBudget = &check.Rule{
	Info: rule.Info{
		Code: "OP604", Name: "token-budget", Severity: finding.Warning, Off: true,
		Summary: "a tool, or a server's whole list, costs more tokens than the settings allow",
		Doc: "A model is shown the name, description and input schema of every tool with every request. The setting [`tokens`](docs/settings.md#tokens) bounds that, by default at 1,000 for a tool and 20,000 for a server. " +
			"The count is that of `opvet inspect`. A server's list has each tool that it may register, once.",
		Bad:  searchTool(`Name: "search", Description: fmt.Sprintf("%03200d", 0)`),
		Good: searchTool(`Name: "search", Description: "Find notes by their words"`),
	},
	Run: func(p *check.Pass) {
		budget, costs := p.Settings.Tokens.OrDefault(), map[*model.Tool]int{}
		for _, t := range p.Tools {
			if !t.Complete || !t.Name.Given() {
				continue
			}
			if costs[t] = tokens.OfTool(t.Name.Text, t.Description.Text, t.Input); costs[t] > int(budget.Tool) {
				report(p, t.Name, fmt.Sprintf("%s costs %d tokens, and the budget is %d", t.Label(), costs[t], budget.Tool))
			}
		}
		for _, server := range p.Servers {
			total, listed := 0, map[string]bool{}
			for _, change := range server.Changes {
				if change.Tool != nil && change.Tool.Reached && !listed[change.Name.Text] {
					total, listed[change.Name.Text] = total+costs[change.Tool], true
				}
			}
			if total > int(budget.Server) {
				p.Report(check.Report{
					Message: fmt.Sprintf("the %d tools of this server cost %d tokens, and the budget is %d", len(listed), total, budget.Server),
					Parties: []check.Party{{Role: "made here", Place: server.Place}},
				})
			}
		}
	},
}

func twoOperations(serve string) string {
	return `var Ping = op.New(op.Spec{Name: "ping"}, func(context.Context, any, struct{}) (any, error) { return nil, nil })
var Stop = op.New(op.Spec{Name: "stop"}, func(context.Context, any, struct{}) (any, error) { return nil, nil })

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	opmcp.Add(s, Ping, nil)
` + serve + `	root := &cobra.Command{Use: "app"}
	opcobra.Mount(root, op.CLI(Ping, op.Command[struct{}, any]{}), nil)
	opcobra.Mount(root, op.CLI(Stop, op.Command[struct{}, any]{}), nil)
	_ = root.Execute()
}`
}

var surfaceParity = &check.Rule{
	Info: rule.Info{
		Code: "OP605", Name: "surface-parity", Severity: finding.Warning, Off: true,
		Summary: "an operation of `op` is a tool but no command, or the reverse",
		Doc:     "It applies to a program that has both a server and a command line, for a team that wants users and models to be able to do the same. Suppress it at an operation that is meant for one of them.",
		Bad:     twoOperations(""), Good: twoOperations("\topmcp.Add(s, Stop, nil)\n"),
	},
	Run: func(p *check.Pass) {
		if !p.Program.Main || len(p.Servers) == 0 || !slices.ContainsFunc(p.Commands, func(c *model.Command) bool { return c.Executed }) {
			return
		}
		for _, o := range p.Operations {
			isTool := len(o.Served) > 0 || slices.Contains(o.Surfaces, "mcp")
			isCommand := slices.Contains(o.Surfaces, "cli") || slices.ContainsFunc(p.Commands, func(c *model.Command) bool { return c.Mount != nil && c.Mount.Projection.Operation == o })
			switch name := o.Tool.Name; {
			case !o.Public || !name.Given():
			case isTool && !isCommand:
				report(p, name, fmt.Sprintf("operation %q is a tool but no command; project it with op.CLI", name.Text))
			case isCommand && !isTool:
				report(p, name, fmt.Sprintf("operation %q is a command but no tool; serve it with opmcp.Add", name.Text))
			}
		}
	},
}
