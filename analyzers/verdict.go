package analyzers

import (
	"slices"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/model"
)

// checks are the rules, and each of them again as the reporter of the verdicts that carry its code.
var checks = func() []*check.Rule {
	all := slices.Clone(rules)
	for _, r := range rules {
		all = append(all, &check.Rule{Info: r.Info, Run: func(p *check.Pass) {
			for _, v := range p.Verdicts {
				if v.Code == r.Code {
					p.Report(check.Report{Message: v.Message, Subject: v.Subject, Parties: parties(v.Parties), Context: parties(v.Context)})
				}
			}
		}})
	}
	return all
}()

func parties(list []model.Party) []check.Party {
	out := make([]check.Party, len(list))
	for i, party := range list {
		out[i] = check.Party(party)
	}
	return out
}
