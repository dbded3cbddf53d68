package tool

import (
	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
)

// URITemplatePath is the package in which servers parse the URI templates that they then register.
const URITemplatePath = "github.com/yosida95/uritemplate/v3"

// URITemplates models that package.
var URITemplates = adapter.Funcs{
	"MustNew": func(c *eval.Call) eval.Value { return &uriTemplate{text: c.Args[0]} },
	"New":     func(c *eval.Call) eval.Value { return eval.Tuple{&uriTemplate{text: c.Args[0]}, eval.Lost()} },
	"Template.Raw": eval.Split(func(c *eval.Call) eval.Value {
		if template, ok := c.Args[0].(*uriTemplate); ok {
			return template.text
		}
		return c.Lost()
	}, 0),
}

// uriTemplate is a *Template, whose text nothing can change.
type uriTemplate struct {
	eval.Host
	text eval.Value
}
