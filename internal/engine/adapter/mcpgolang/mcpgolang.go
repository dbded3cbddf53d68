// Package mcpgolang models metoro-io/mcp-golang, which infers a tool's schema from the type of its handler.
package mcpgolang

import (
	"reflect"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/reflector"
	"github.com/opvet/opvet/internal/engine/adapter/tool"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/model"
)

const name = "mcp-golang"

var (
	serverType = adapter.StructType(library.MCPGolang, "Server")
	resource   = &tool.PrimitiveType{Kind: model.ResourceKind, Library: name, ID: "URI"}
	prompt     = &tool.PrimitiveType{
		Kind: model.PromptKind, Library: name, ID: "Name",
		Request: func(_, arguments eval.Value) eval.Value { return arguments }, IsRequest: sdk{}.IsRequest,
	}
	kinds = map[string]model.Kind{"Tool": model.ToolKind, "Prompt": model.PromptKind, "Resource": model.ResourceKind}
)

type sdk struct{ *tool.Tracker }

// Install adds the model to an evaluation.
func Install(tools *tool.Tracker) { tools.Libraries[library.MCPGolang] = sdk{tools} }

// Func implements eval.Library.
func (l sdk) Func(name string) eval.Intrinsic {
	onServer := func(f func(*tool.Server, *eval.Call)) eval.Intrinsic {
		return func(c *eval.Call) eval.Value {
			l.Servers(c.Args[0], serverType, func(s *tool.Server) { f(s, c) })
			return eval.Nil{}
		}
	}
	switch name {
	case "NewServer":
		return func(c *eval.Call) eval.Value {
			c.Escape(c.Args...)
			return l.NewServer(serverType)
		}
	case "Server.RegisterTool":
		return eval.Split(onServer(l.addTool), 3)
	case "Server.RegisterPrompt":
		return eval.Split(onServer(l.addPrompt), 3)
	case "Server.RegisterResource":
		return onServer(func(s *tool.Server, c *eval.Call) {
			l.RegisterPrimitive(s, resource, l.declaration(c.Args[1:], "URI", "Name", "Description", "MIMEType"), c.Args[5])
		})
	}
	if noun, ok := strings.CutPrefix(name, "Server.Deregister"); ok {
		if kind, known := kinds[noun]; known {
			return onServer(func(s *tool.Server, c *eval.Call) { s.Remove(kind, c.NewSlice(c.Args[1])) })
		}
	}
	if strings.HasPrefix(name, "Server.Register") { // of a later release
		return func(c *eval.Call) eval.Value {
			c.Escape(c.Args[1:]...)
			l.AddGap(model.Gap{Place: l.Here(), Why: name + " of mcp-golang is not modelled"})
			return nil
		}
	}
	return nil
}

// declaration returns the arguments of a call as the struct that other libraries take.
func (l sdk) declaration(args []eval.Value, fields ...string) *eval.Struct {
	s := &eval.Struct{Type: adapter.StructType(library.MCPGolang, "declaration"), At: l.Name(args[0]).At}
	if !s.At.Valid() {
		s.At = l.Here().Site()
	}
	for i, field := range fields {
		s.Fields = append(s.Fields, eval.Field{Name: field, Value: args[i]})
	}
	return s
}

// handlerType returns the signature of a handler, whose last parameter takes the arguments, or nil if that is not known.
func (l sdk) handlerType(handler eval.Value) *ir.Type {
	if box, ok := handler.(*eval.Box); ok {
		if sig, _ := l.Shape(box.Type); sig != nil && sig.Kind == reflect.Func && len(sig.Args) > 0 && len(sig.Args) <= 2 {
			return sig
		}
	}
	return nil
}

// invoke calls a handler on its decoded arguments, after a context if it takes one.
func (l sdk) invoke(handler eval.Value, sig *ir.Type, arguments eval.Value) eval.Value {
	return l.Call(eval.Unbox(handler), 2, []eval.Value{eval.Lost(), arguments}[2-len(sig.Args):]...)
}

func (l sdk) addTool(server *tool.Server, c *eval.Call) {
	s, handler := l.declaration(c.Args[1:], "Name", "Description"), c.Args[3]
	sig := l.handlerType(handler)
	if sig == nil && !l.InProgram && !l.Name(c.Args[1]).Known { // a function that registers what its callers give it
		l.Escape(handler)
		return
	}
	if s.Tag = l.Tag(l, s); sig == nil {
		l.Register(server, s, handler, nil)
		return
	}
	typed := &ir.Type{Kind: reflect.Func, Args: []*ir.Type{nil, nil, sig.Args[len(sig.Args)-1]}}
	l.Register(server, s, &eval.Native{Holds: []eval.Value{eval.Unbox(handler)}, Run: func(c *eval.Call) eval.Value {
		results := l.invoke(handler, sig, c.Args[2])
		return eval.Tuple{eval.Lost(), eval.Nil{}, eval.Part(results, 1)}
	}}, typed)
}

// addPrompt lists the fields of the handler's struct as arguments, under their Go names.
func (l sdk) addPrompt(server *tool.Server, c *eval.Call) {
	handler, arguments := c.Args[3], l.NewSlice()
	var shape *ir.Type
	sig := l.handlerType(handler)
	if sig != nil {
		shape, _ = l.Shape(sig.Args[len(sig.Args)-1])
	}
	if arguments.Open = shape == nil || shape.N > 0; shape != nil {
		for _, f := range shape.Fields {
			words, description := strings.Split(f.Tag.Get("jsonschema"), ","), ""
			for _, word := range words {
				if text, ok := strings.CutPrefix(word, "description="); ok {
					description = text
				}
			}
			values := []eval.Value{eval.String(f.Name), eval.String(description), eval.Truth(slices.Contains(words, "required"))}
			arguments = l.Append(arguments, l.declaration(values, "Name", "Description", "Required"))
		}
	}
	s := l.declaration([]eval.Value{c.Args[1], c.Args[2], arguments}, "Name", "Description", "Arguments")
	l.RegisterPrimitive(server, prompt, s, &eval.Native{Run: func(c *eval.Call) eval.Value {
		if c.Escape(c.Args...); sig == nil {
			return nil
		}
		return l.invoke(handler, sig, eval.Free())
	}})
}

// Describe implements tool.Dialect.
func (l sdk) Describe(t *model.Tool, _ *eval.Struct, typed *ir.Type) {
	if t.Library, t.AnyCase, t.Input = name, true, new(jsonv.Node); typed != nil {
		t.Input = reflector.Invopop(l.Env, typed.Args[2], reflector.InvopopOptions{
			Place: t.Place, Inline: true, Expanded: true, Anonymous: true, AllowAdditional: true, RequiredFromTags: true,
		})
	}
}

// Request implements tool.Dialect. A handler gets none.
func (sdk) Request(_ eval.Value, args *tool.Arguments) eval.Value { return args }

// IsRequest implements tool.Dialect.
func (sdk) IsRequest(*ir.Type) bool { return false }
