package collision

import (
	"fmt"
	"strings"
	"unicode/utf8"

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
				report := func(what string, name model.Name, effect string) {
					if !name.Given() || effect == "" || !p.Logic.Proves(entry.When, entry.Given) {
						return
					}
					p.Report(check.Report{
						Message: fmt.Sprintf("%s %q %s", what, name.Text, effect), Subject: name.Text,
						Parties: []check.Party{{Role: "written here", Place: name.Place}},
					})
				}
				for _, name := range append(entry.Spellings(), entry.Written...) {
					report("flag name", name, badName(d, name.Text))
				}
				if short := entry.Short.Text; len(short) > 1 && (!d.WideShorthands || utf8.RuneCountInString(short) > 1) {
					report("shorthand", entry.Short, d.LongShorthand)
				}
			}
		}
	},
}

// badName says why a library cannot use a long name, or returns "" if it can.
func badName(d *model.Dialect, name string) string {
	for _, form := range d.BadNames {
		if form.Prefix != "" && strings.HasPrefix(name, form.Prefix) || strings.ContainsAny(name, form.Characters) {
			return form.Effect
		}
	}
	return ""
}
