package contract

import (
	"fmt"
	"slices"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/model"
)

// projected is an example that mounts a projection with the given fields.
func projected(fields string) string {
	return "type input struct {\n\tLaneKey string `json:\"laneKey\"`\n}" + `

var Drain = op.New(op.Spec{Name: "drain"}, func(context.Context, any, input) (any, error) { return nil, nil })
var DrainCLI = op.CLI(Drain, op.Command[input, any]{
	` + fields + `,
})

func main() {
	root := &cobra.Command{Use: "app"}
	opcobra.Mount(root, DrainCLI, nil)
	_ = root.Execute()
}`
}

var projectionContract = &check.Rule{
	Info: rule.Info{
		Code: "OP201", Name: "projection-contract", Severity: finding.Error,
		Summary: "a projection is not statically known, or departs from its operation's contract",
		Doc: "A projection may not make a required key optional, or give it a default, unless it has a `MapInput`; a default must fit its key; " +
			"and an operation has one projection in a tree. `Mount` panics with the same message.\n\n" +
			"This is the one rule to which unknown is a fault. A projection's data, and the name and input schema of its operation, " +
			"must not depend on anything that is known only at run time. Compute such values in `MapInput` or `Parse`, which need only be functions.",
		Bad:  projected(`Flags: map[string]op.Flag{"laneKey": {Name: "lane", Optional: true}}`),
		Good: projected(`Flags: map[string]op.Flag{"laneKey": {Name: "lane"}}`),
	},
	Run: func(p *check.Pass) {
		p.ReportRefusals(binding.ContractBroken)
		dynamicParts(p)
		lateTwins(p)
	},
}

func dynamicParts(p *check.Pass) {
	if slices.ContainsFunc(p.Gaps, func(gap model.Gap) bool { return gap.Limit != nil }) {
		return // what is not known may be opvet's own doing
	}
	for _, projection := range p.Projections {
		for _, part := range projection.Dynamic {
			p.Report(check.Report{
				Message: part.What + " is not statically known, so neither its spellings nor its manifest entry can be checked",
				Parties: []check.Party{{Role: "written here", Place: part.Place}},
			})
		}
	}
}

// lateTwins reports two projections of one operation whose trees are joined after Mount, which sees a tree only as it stands.
func lateTwins(p *check.Pass) {
	mounts := map[string][]*model.Mount{}
	for _, c := range p.Commands {
		if c.Mount == nil || c.Mount.Refused {
			continue
		}
		name := c.Mount.Projection.Operation.Tool.Name.Text
		for _, other := range mounts[name] {
			if p.SameTree(other.Command, c, c.When) {
				p.Report(check.Report{
					Message: fmt.Sprintf("operation %q has two projections in one tree, %q and %q; keep one, and give it Aliases", name, other.Command.Path(), c.Path()),
					Parties: []check.Party{{Role: "written here", Place: c.Place}, {Role: "the other projection", Place: other.Command.Place}},
				})
				break
			}
		}
		mounts[name] = append(mounts[name], c.Mount)
	}
}

var projectionBinding = &check.Rule{
	Info: rule.Info{
		Code: "OP202", Name: "projection-binding", Severity: finding.Error,
		Summary: "a projection names a key that its operation lacks, or spells one in a way that cannot work",
		Doc: "`Flags` and `Positionals` name keys as the schema does, not as the command spells them. Spellings are kebab-case, and a path segment or alias is one plain word. " +
			"A slice is the last positional, and a required one never follows an optional one. " +
			"A flag with `Inherit` needs an ancestor that has it by the time of `Mount`.\n\n`Mount` panics with the same message.",
		Bad:  projected(`Flags: map[string]op.Flag{"lane": {Short: "l"}}`),
		Good: projected(`Flags: map[string]op.Flag{"laneKey": {Name: "lane", Short: "l"}}`),
	},
	Run: func(p *check.Pass) { p.ReportRefusals(binding.Unspellable) },
}
