package mcpgo

import (
	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/tool"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

// primitiveTypes describes the types of prompts, resources and templates, by name.
var primitiveTypes = map[string]*tool.PrimitiveType{
	"Resource":         {Kind: model.ResourceKind, Library: "mcp-go", ID: "URI"},
	"ResourceTemplate": {Kind: model.TemplateKind, Library: "mcp-go", ID: "URITemplate"},
	"Prompt": {
		Kind: model.PromptKind, Library: "mcp-go", ID: "Name",
		IsRequest: func(t *ir.Type) bool { return t.Name == library.MCPGo+".GetPromptRequest" },
		Request: func(name, args eval.Value) eval.Value {
			params := &eval.Struct{
				Type: adapter.StructType(library.MCPGo, "GetPromptParams"), Rest: eval.Free(),
				Fields: []eval.Field{{Name: "Name", Value: name}, {Name: "Arguments", Value: args}},
			}
			return &eval.Struct{Type: adapter.StructType(library.MCPGo, "GetPromptRequest"), Rest: eval.Free(), Fields: []eval.Field{{Name: "Params", Value: params}}}
		},
	},
}

// primitiveFields are the options of prompts, their arguments, resources and templates that store their argument in one field.
var primitiveFields = map[string]string{
	"WithPromptDescription": "Description", "WithPromptTitle": "Title", "WithPromptIcons": "Icons",
	"ArgumentDescription": "Description", "ArgumentTitle": "Title",
	"WithResourceDescription": "Description", "WithResourceTitle": "Title", "WithMIMEType": "MIMEType", "WithResourceIcons": "Icons",
	"WithTemplateDescription": "Description", "WithTemplateTitle": "Title", "WithTemplateMIMEType": "MIMEType", "WithTemplateIcons": "Icons",
}

// primitiveBuilder returns the model of a function that builds a prompt, a resource or a template, or nil for any other.
func (l mcp) primitiveBuilder(name string) eval.Intrinsic {
	if field := primitiveFields[name]; field != "" {
		return l.option(func(c *eval.Call, at ir.Loc, operand eval.Value) { l.set(operand, field, at, c.Args[0]) })
	}
	switch name {
	case "NewPrompt":
		return func(c *eval.Call) eval.Value { return l.build("Prompt", c.Args, "Name") }
	case "NewResource":
		return func(c *eval.Call) eval.Value { return l.build("Resource", c.Args, "URI", "Name") }
	case "NewResourceTemplate": // the model keeps the template as its text
		return func(c *eval.Call) eval.Value { return l.build("ResourceTemplate", c.Args, "URITemplate", "Name") }
	case "WithArgument":
		return l.option(func(c *eval.Call, at ir.Loc, prompt eval.Value) {
			arguments := l.AsSlice(l.Field(l.Load(prompt), "Arguments", nil))
			l.set(prompt, "Arguments", at, l.Append(arguments, l.build("PromptArgument", c.Args, "Name")))
		})
	case "RequiredArgument":
		return l.option(func(_ *eval.Call, at ir.Loc, argument eval.Value) { l.set(argument, "Required", at, eval.Truth(true)) })
	case "WithAnnotations", "WithTemplateAnnotations", "WithLastModified", "WithResourceSize":
		return l.option(func(*eval.Call, ir.Loc, eval.Value) {})
	case "Prompt.GetName", "Resource.GetName", "ResourceTemplate.GetName":
		return func(c *eval.Call) eval.Value { return c.Field(c.Args[0], "Name", nil) }
	}
	return nil
}

// build models a constructor whose arguments are the given fields, and then its options.
func (l mcp) build(typeName string, args []eval.Value, fields ...string) eval.Value {
	s := &eval.Struct{Type: adapter.StructType(library.MCPGo, typeName), At: l.Here().Site()}
	for i, field := range fields {
		s.Fields = append(s.Fields, eval.Field{Name: field, Value: args[i]})
	}
	s.Tag = l.Tag(s)
	ptr := l.NewPtr(s)
	l.apply(args[len(fields)], ptr)
	return l.Load(ptr)
}
