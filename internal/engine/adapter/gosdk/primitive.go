package gosdk

import (
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/tool"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

// primitiveType describes the type of that name if it is a prompt, a resource or a template, and is nil otherwise.
func (l sdk) primitiveType(name string) *tool.PrimitiveType {
	switch name {
	case "Resource":
		return &tool.PrimitiveType{Kind: model.ResourceKind, Library: "go-sdk", ID: "URI"}
	case "ResourceTemplate":
		return &tool.PrimitiveType{Kind: model.TemplateKind, Library: "go-sdk", ID: "URITemplate"}
	case "Prompt":
		params := adapter.StructType(library.GoSDK, "GetPromptParams")
		return &tool.PrimitiveType{
			Kind: model.PromptKind, Library: "go-sdk", ID: "Name",
			Request: func(name, args eval.Value) eval.Value { return l.request(params, name, args) },
			IsRequest: func(t *ir.Type) bool {
				t = t.Base()
				return t.Name == library.GoSDK+".GetPromptRequest" || t.Name == library.GoSDK+".ServerRequest" && t.Args[0].Base().Name == params.Name
			},
		}
	}
	return nil
}

// primitiveMethod returns the model of AddPrompt, RemovePrompts and their like, or nil for any other function.
func (l sdk) primitiveMethod(name string) eval.Intrinsic {
	added, adds := strings.CutPrefix(name, "Server.Add")
	removed, removes := strings.CutPrefix(name, "Server.Remove")
	var change func(*tool.Server, *eval.Call)
	if t := l.primitiveType(added); adds && t != nil {
		change = func(s *tool.Server, c *eval.Call) { l.RegisterPrimitive(s, t, c.Load(c.Args[1]), c.Args[2]) }
	} else if t := l.primitiveType(strings.TrimSuffix(removed, "s")); removes && t != nil {
		change = func(s *tool.Server, c *eval.Call) { s.Remove(t.Kind, c.Args[1]) }
	} else {
		return nil
	}
	return func(c *eval.Call) eval.Value {
		l.Servers(c.Args[0], ServerType, func(s *tool.Server) { change(s, c) })
		return nil
	}
}
