// Package coverage holds the rule about code that opvet could not analyse.
package coverage

import (
	"github.com/opvet/opvet/analyzers/check"
)

// Rules are the package's rules.
var Rules = []*check.Rule{analysisIncomplete}

var analysisIncomplete = &check.Rule{
	Info: check.Info{
		Code: "OP902", Name: "analysis-incomplete", Severity: check.Warning,
		Summary: "a budget ran out in code that declares or reads the surface",
		Doc: "opvet evaluates each command, handler and constructor within a fixed number of steps. Past that, it cannot say what the rest of the code " +
			"declares or reads, so a clean run would mean nothing there. The finding is on the function that took the steps, once for each such function.\n\n" +
			"Move the costly work into a function that is handed no command, flag set or tool: opvet follows such code only briefly. " +
			"Or accept the gap with `//opvet:ignore OP902 reason`. It still counts as unresolved.",
		Bad: `func grow(parent *cobra.Command, levels int) {
	if levels > 0 {
		child := &cobra.Command{Use: fmt.Sprintf("level%d", levels)}
		parent.AddCommand(child)
		grow(child, levels-1)
	}
}

func main() {
	root := &cobra.Command{Use: "app"}
	grow(root, 1000)
	_ = root.Execute()
}`,
		Good: `func grow(parent *cobra.Command, levels int) {
	if levels > 0 {
		child := &cobra.Command{Use: fmt.Sprintf("level%d", levels)}
		parent.AddCommand(child)
		grow(child, levels-1)
	}
}

func main() {
	root := &cobra.Command{Use: "app"}
	grow(root, 10)
	_ = root.Execute()
}`,
	},
	Run: func(p *check.Pass) {
		for _, gap := range p.Gaps {
			if gap.Limit != nil && gap.Limit.Budget() {
				p.Report(check.Report{
					Message: gap.Limit.Reached + ", so not all commands, flags and tools are checked; keep the costly work away from them, or accept that with //opvet:ignore OP902 and a reason",
					Subject: gap.Limit.Name, Parties: []check.Party{{Role: "evaluated here", Place: gap.Place}},
				})
			}
		}
	},
}
