package mcpgo

import (
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/adapter/tool"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

var serverType = adapter.StructType(library.MCPGoServer, "MCPServer")

// server is the package server.
type server struct{ *tool.Tracker }

// strictOption is the result of WithStrictInputSchemaDefault.
type strictOption struct{ eval.Host }

// plainOption is the result of one of plainOptions, which leave requests as they are.
type plainOption struct{ eval.Host }

var plainOptions = map[string]bool{
	"ToolCapabilities": true, "PromptCapabilities": true, "ResourceCapabilities": true, "Logging": true, "Recovery": true, "ResourceRecovery": true,
	"Instructions": true, "PaginationLimit": true,
}

// strictField is a field that the model adds to a server, which says whether it has that option.
const strictField = "strict schemas"

func (l server) Func(name string) eval.Intrinsic {
	switch name {
	case "WithStrictInputSchemaDefault":
		return adapter.Returns(strictOption{})
	case "NewMCPServer":
		return l.newServer
	case "ServeStdio", "StdioServer.Listen":
		return func(c *eval.Call) eval.Value {
			if name == "ServeStdio" {
				l.ServeStdio(nil)
			} else {
				l.ServeStdio(c.Args[3])
			}
			c.Escape(c.Args[1:]...)
			return nil
		}
	case "NewStdioServer", "NewSSEServer", "NewStreamableHTTPServer", "MCPServer.HandleMessage":
		return func(c *eval.Call) eval.Value {
			c.Escape(c.Args[1:]...)
			return nil
		}
	}
	if option, ok := strings.CutPrefix(name, "With"); ok && plainOptions[option] {
		return adapter.Returns(plainOption{})
	}
	method, isMethod := strings.CutPrefix(name, "MCPServer.")
	method, inSession := strings.Replace(method, "Session", "", 1), strings.Contains(method, "Session")
	change := l.change(strings.Replace(method, "TaskTool", "Tool", 1))
	if !isMethod || change == nil {
		return nil
	}
	return func(c *eval.Call) eval.Value {
		target := c.Args[0]
		if inSession { // what a session has may take the place of the server's own
			target = eval.Lost()
		}
		l.Servers(target, serverType, func(s *tool.Server) { change(s, c) })
		return nil
	}
}

func (l server) newServer(c *eval.Call) eval.Value {
	strict, direct := logic.False, true
	open := c.Items(c.Args[2], func(option eval.Value) {
		c.Do(option, func(option eval.Value) {
			if direct = direct && (option == plainOption{} || option == strictOption{}); option == (strictOption{}) {
				strict = c.Logic.Or(strict, c.Guard)
			}
		})
	})
	c.Escape(c.Args...)
	s := l.NewServer(serverType)
	l.Servers(s, serverType, func(s *tool.Server) { s.Direct = direct && !open })
	if strict != logic.False {
		c.StoreField(s, []string{strictField}, eval.Bool(strict), ir.Loc{})
	}
	return s
}

// change returns what a method such as AddTool, SetPrompts or DeleteResources does to a server, or nil for any other.
func (l server) change(method string) func(*tool.Server, *eval.Call) {
	for _, verb := range [...]string{"Add", "Set", "Delete", "Remove", "Get", "List"} {
		noun, found := strings.CutPrefix(method, verb)
		noun, plural := strings.CutSuffix(noun, "s")
		t := primitiveTypes[noun]
		if !found || t == nil && noun != "Tool" {
			continue
		}
		kind, field := model.ToolKind, strings.Replace(noun, "ResourceTemplate", "Template", 1)
		if t != nil {
			kind = t.Kind
		}
		add := func(s *tool.Server, c *eval.Call, v, handler eval.Value) {
			if t != nil {
				l.RegisterPrimitive(s, t, v, handler)
			} else {
				l.Register(s, l.applyStrict(c.Args[0], v), handler, nil)
			}
		}
		return func(s *tool.Server, c *eval.Call) {
			last := c.Args[len(c.Args)-1]
			switch {
			case verb == "Add" && !plural:
				add(s, c, c.Args[len(c.Args)-2], last)
			case verb == "Add" || verb == "Set":
				if verb == "Set" {
					s.Remove(kind, eval.Lost())
				}
				entry := func(v eval.Value) {
					c.Do(v, func(v eval.Value) { add(s, c, c.Field(v, field, nil), c.Field(v, "Handler", nil)) })
				}
				if c.Items(last, entry) {
					entry(eval.Lost())
				}
			case verb == "Delete":
				s.Remove(kind, last)
			case verb == "Remove":
				s.Remove(kind, c.NewSlice(last))
			default: // a program that looks at what is registered may replace it on purpose
				s.Remove(kind, eval.Lost())
			}
		}
	}
	return nil
}

// applyStrict returns a tool as a server registers it. One with strictOption forbids additional properties in a
// structured input schema that says nothing about them.
func (l server) applyStrict(receiver, value eval.Value) eval.Value {
	s, ok := l.Load(receiver).(*eval.Struct)
	if !ok || s.Field(strictField) == nil {
		return value
	}
	strict := l.Truth(s.Field(strictField).Value)
	return l.Each(value, func(value eval.Value) eval.Value {
		t, isTool := value.(*eval.Struct)
		input, structured := l.Field(value, "InputSchema", schemaType).(*eval.Struct)
		if !isTool || !structured || l.Field(t, "RawInputSchema", nil) != (eval.Nil{}) {
			return value
		}
		given := l.Field(input, "AdditionalProperties", nil)
		closed := l.If(l.Logic.And(strict, l.Equal(given, eval.Nil{})), boxed(eval.Truth(false)), given)
		return t.With(eval.Field{Name: "InputSchema", Value: input.With(eval.Field{Name: "AdditionalProperties", Value: closed})})
	})
}
