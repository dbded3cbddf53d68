package contract

import (
	"fmt"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/opspec/opschema"
	"github.com/opvet/opvet/model"
)

// operationTypes is OP204 for the operations of package op.
func operationTypes(p *check.Pass) {
	reportDefects(p, opschema.BadType)
	for _, o := range p.Operations {
		if t := o.Tool; t.Output.Known() && t.Output.Get("type").Str() != "object" {
			for _, call := range o.Served {
				p.Report(check.Report{
					Message: fmt.Sprintf("the result of operation %q is not a JSON object, which an MCP tool's must be; wrap it in a struct", t.Name.Text),
					Parties: []check.Party{{Role: "written here", Place: model.Place{At: t.At, Trace: call.Trace}}},
				})
			}
		}
	}
}

// operationTags is OP205 for the operations of package op.
func operationTags(p *check.Pass) { reportDefects(p, opschema.BadTag) }

// operationKeys is OP206 for the operations of package op.
func operationKeys(p *check.Pass) { reportDefects(p, opschema.SharedKey) }

// operationDefaults is OP207 for the operations of package op.
func operationDefaults(p *check.Pass) { reportDefects(p, opschema.BadDefault) }

func reportDefects(p *check.Pass, kind opschema.DefectKind) {
	for _, o := range p.Operations {
		for _, defect := range o.Defects {
			if defect.Kind == kind {
				p.Report(check.Report{Message: defect.Message, Parties: []check.Party{{Role: "written here", Place: defect.Place}}})
			}
		}
	}
}
