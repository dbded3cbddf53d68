package contract

import (
	"fmt"
	"strconv"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/model"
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
			"It also covers `Args()` of `flag`, pflag and urfave/cli, and the words that ff, go-flags and hashicorp/cli hand to a command. " +
			"Nothing is reported once the arguments have reached code that is not followed, which may have checked them, nor after a test of their number that calls such code.",
		Bad: linkCommand("RangeArgs(1, 2)"), Good: linkCommand("ExactArgs(2)"),
	},
	Run: func(p *check.Pass) {
		report := func(who, subject string, overrun *model.Overrun, context ...check.Party) {
			p.Report(check.Report{
				Message: fmt.Sprintf("%s needs %s here, but accepts %s; running it so panics", who, arguments(overrun.Needs), arguments(overrun.Given)),
				Subject: subject, Parties: []check.Party{{Role: "indexed here", Place: overrun.Place}}, Context: context,
			})
		}
		for _, c := range p.Commands {
			// Until the tree runs, other code may give the command a validator. A program that edits the words may see to their number.
			lineage := c.Lineage()
			if root := lineage[len(lineage)-1]; c.Overrun != nil && root.Executed && len(c.Local.Open) == 0 && (!root.Rewritten || len(lineage) > 1) {
				report(strconv.Quote(c.Path()), c.Name.Text, c.Overrun, check.Party{Role: "the validator", Place: c.Args.Place}, check.Party{Role: "the command", Place: c.Name.Place})
			}
		}
		for _, set := range p.FlagSets {
			if set.Overrun != nil && len(set.Open) == 0 {
				report("the program", set.Name, set.Overrun)
			}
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
