package tool

import (
	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
)

// URITemplatePath is the package in which servers parse the URI templates that they then register.
const URITemplatePath = "github.com/yosida95/uritemplate/v3"

// URITemplates models that package. A template is a pointer to its text.
var URITemplates = adapter.Funcs{
	"MustNew":      func(c *eval.Call) eval.Value { return c.NewPtr(c.Args[0]) },
	"New":          func(c *eval.Call) eval.Value { return eval.Tuple{c.NewPtr(c.Args[0]), eval.Lost()} },
	"Template.Raw": func(c *eval.Call) eval.Value { return c.Load(c.Args[0]) },
}
