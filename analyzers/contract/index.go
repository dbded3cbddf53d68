package contract

import (
	"fmt"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
)

func linkCommand(validator string) string {
	return `func main() {
	cmd := &cobra.Command{Use: "link FROM TO", Args: cobra.` + validator + `, Run: func(_ *cobra.Command, args []string) {
		fmt.Println(args[0], "->", args[1])
	}}
	_ = cmd.Execute()
}`
}

var argsIndex = &check.Rule{
	Info: rule.Info{
		Code: "OP212", Name: "args-index", Severity: finding.Error,
		Summary: "a command indexes or slices its arguments beyond what its validator and its own checks guarantee",
		Doc: "A user who gives too few arguments gets a panic in place of the usage. Set `Args`, or check the length first. A cobra command without `Args` accepts any number.\n\n" +
			"Nothing is reported once the arguments have reached code that is not followed, which may have checked them.",
		Bad: linkCommand("RangeArgs(1, 2)"), Good: linkCommand("ExactArgs(2)"),
	},
	Run: func(p *check.Pass) {
		for _, c := range p.Commands {
			// Until the tree runs, other code may give the command a validator.
			lineage := c.Lineage()
			if c.Overrun == nil || !lineage[len(lineage)-1].Executed || len(c.Local.Open) > 0 {
				continue
			}
			p.Report(check.Report{
				Message: fmt.Sprintf("%q needs %s here, but accepts %s; running it so panics", c.Path(), arguments(c.Overrun.Needs), arguments(c.Overrun.Given)),
				Subject: c.Name.Text,
				Parties: []check.Party{{Role: "indexed here", Place: c.Overrun.Place}},
				Context: []check.Party{{Role: "the validator", Place: c.Args.Place}, {Role: "the command", Place: c.Name.Place}},
			})
		}
	},
}

func arguments(n int) string {
	switch n {
	case 0:
		return "none"
	case 1:
		return "1 argument"
	}
	return fmt.Sprint(n, " arguments")
}
