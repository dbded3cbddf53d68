package contract

import (
	"fmt"
	"slices"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/model"
)

// account is an example that serves an operation whose result has the given field.
func account(field string) string {
	return "type account struct {\n\tName string `json:\"name\"`\n\t" + field + `
}

var Whoami = op.New(op.Spec{Name: "whoami"}, func(context.Context, any, struct{}) (account, error) { return account{}, nil })

func main() {
	opmcp.Add(mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil), Whoami, nil)
}`
}

var secretResult = &check.Rule{
	Info: rule.Info{
		Code: "OP217", Name: "secret-result", Severity: finding.Warning,
		Summary: "a result has a property that is marked `format: password` or `writeOnly`",
		Doc: "A result goes to a model, into transcripts and onto terminals, so a secret in it is no longer one. " +
			"This usually happens when one type serves as both an input and a result. Give the result a type of its own, or leave the field out of JSON.\n\n" +
			"It applies to the output schema of a tool of any library, to the result of an operation of `op`, and to a result in a manifest or an OpenRPC document. " +
			"For an operation whose purpose is to issue a secret, suppress the finding and say so.",
		Bad:  account("Key  string `json:\"key\" format:\"password\"`"),
		Good: account("Key  string `json:\"-\"`"),
	},
	Run: func(p *check.Pass) {
		for _, t := range p.Tools {
			if t.Output == nil {
				continue
			}
			var links schema.Links
			links.Link(t.Output, nil)
			for _, secret := range links.Secrets(t.Output) {
				p.Report(check.Report{
					Message: fmt.Sprintf("the result of %s %s; everyone who calls it gets to see that", t.Label(), secret.Describe()),
					Parties: []check.Party{{Role: "marked here", Place: innermostPlace(p, secret.Nodes, t.Place)}},
					Context: []check.Party{{Role: "the tool", Place: t.Name.Place}},
				})
			}
		}
	},
}

// innermostPlace returns where the last of some nested parts of a schema is written, or else the nearest one before it.
func innermostPlace(p *check.Pass, nodes []*jsonv.Node, otherwise model.Place) model.Place {
	for _, n := range slices.Backward(nodes) {
		if at := p.Origins[n]; at.Valid() {
			return model.Place{At: at, Trace: otherwise.Trace}
		}
	}
	return otherwise
}
