package contract

import (
	"errors"
	"fmt"
	"net/url"

	"github.com/yosida95/uritemplate/v3"

	"github.com/opvet/opvet/analyzers/check"
	"github.com/opvet/opvet/internal/finding"
	"github.com/opvet/opvet/internal/rule"
	"github.com/opvet/opvet/model"
)

func noteTemplate(template string) string {
	return `func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "demo"}, nil)
	s.AddResourceTemplate(&mcp.ResourceTemplate{Name: "note", URITemplate: "` + template + `"}, nil)
}`
}

var resourceTemplate = &check.Rule{
	Info: rule.Info{
		Code: "OP216", Name: "resource-template", Severity: finding.Error,
		Summary: "a resource's URI or URI template cannot be parsed",
		Doc: "Both MCP libraries panic on a template that breaks RFC 6570, in which the name of a variable has no hyphen. " +
			"The go-sdk also panics on the URI of a resource that `url.Parse` refuses, as it does one with a variable for its host.",
		Bad: noteTemplate("notes://{note-id}"), Good: noteTemplate("notes://{note_id}"),
	},
	Run: func(p *check.Pass) {
		for _, item := range p.Primitives {
			var err error
			switch {
			case !item.ID.Given():
			case item.Kind == model.TemplateKind && (item.Registered || item.Library == "mcp-go"):
				_, err = uritemplate.New(item.ID.Text)
			case item.Kind == model.ResourceKind && item.Registered && item.Library == "go-sdk":
				_, err = url.Parse(item.ID.Text)
				err = errors.Unwrap(err)
			}
			if err != nil {
				p.Report(check.Report{
					Message: fmt.Sprintf("%s %q cannot be parsed (%v); %s panics", item.Kind, item.ID.Text, err, item.Library), Subject: item.ID.Text,
					Parties: []check.Party{{Role: "written here", Place: item.ID.Place}},
				})
			}
		}
	},
}
