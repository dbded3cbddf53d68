package collision

import (
	"fmt"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/model"
)

var flagName = &check.Rule{
	Info: rule.Info{
		Code: "OP305", Name: "flag-name", Severity: finding.Error,
		Summary: "the library cannot use a name or shorthand as written",
		Doc:     "A shorthand is one ASCII character. A name is written without its dashes, and holds no `=`.",
		Bad: `func main() {
	pflag.StringP("namespace", "ns", "", "namespace")
	pflag.Parse()
}`,
		Good: `func main() {
	pflag.StringP("namespace", "n", "", "namespace")
	pflag.Parse()
}`,
	},
	Run: func(p *check.Pass) {
		p.ReportRefusals(binding.BadShorthand)
		for _, set := range p.FlagSets {
			d := set.Dialect
			for _, entry := range set.Entries {
				if entry.Merged != nil {
					continue
				}
				report := func(what string, name model.Name, bad func(string) string) {
					if !name.Given() || bad == nil || bad(name.Text) == "" || !p.Logic.Proves(entry.When, entry.Given) {
						return
					}
					p.Report(check.Report{
						Message: fmt.Sprintf("%s %q %s", what, name.Text, bad(name.Text)), Subject: name.Text,
						Parties: []check.Party{{Role: "written here", Place: name.Place}},
					})
				}
				for _, name := range append(entry.Spellings(), entry.Written...) {
					report("flag name", name, d.BadName)
				}
				report("shorthand", entry.Short, d.BadShorthand)
			}
		}
	},
}
