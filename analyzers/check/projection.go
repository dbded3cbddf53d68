package check

import (
	"fmt"

	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/model"
)

// ReportRefusals reports, in Mount's own words, each projection that opcobra.Mount refuses for one reason.
func (p *Pass) ReportRefusals(reason binding.Reason) {
	for _, projection := range p.Projections {
		for _, r := range projection.Refusals {
			if r.Reason != reason {
				continue
			}
			report := Report{
				Message: r.Message, Subject: fmt.Sprint(projection.Operation.Tool.Name.Text, r.At),
				Parties: []Party{{Role: "written here", Place: r.Written}},
				Context: []Party{{Role: "the key is declared here", Place: model.Place{At: r.Key}}},
			}
			if role := rivalRole(r.Refusal); role != "" {
				report.Parties = append(report.Parties, Party{Role: role, Place: r.Rival})
			}
			p.Report(report)
		}
	}
}

func rivalRole(r binding.Refusal) string {
	switch {
	case r.Other != nil:
		return "the other spelling"
	case r.Inherited != nil:
		return "the inherited flag"
	case r.Sibling != nil:
		return "the other command"
	case r.Projected:
		return "the other projection"
	}
	return ""
}
