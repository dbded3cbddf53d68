// Package gosdk models modelcontextprotocol/go-sdk.
package gosdk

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

// ServerType is mcp.Server.
var ServerType = adapter.StructType(library.GoSDK, "Server")

var paramsType = adapter.StructType(library.GoSDK, "CallToolParamsRaw")

type sdk struct{ *tool.Tracker }

// Install adds the model to an evaluation.
func Install(tools *tool.Tracker) {
	tools.Libraries[library.GoSDK], tools.Libraries[tool.URITemplatePath] = sdk{tools}, tool.URITemplates
}

func (l sdk) Tag(s *eval.Struct) eval.Tag {
	if s.Type.ShortName() == "Tool" {
		return l.Tracker.Tag(l, s)
	}
	if t := l.primitiveType(s.Type.ShortName()); t != nil {
		return l.TagPrimitive(t, s)
	}
	return nil
}

func (l sdk) Func(name string) eval.Intrinsic {
	switch name {
	case "NewServer":
		return func(c *eval.Call) eval.Value {
			c.Escape(c.Args...)
			return l.NewServer(ServerType)
		}
	case "AddTool", "Server.AddTool":
		return func(c *eval.Call) eval.Value {
			var typed *ir.Type
			if len(c.Types) == 2 {
				typed = &ir.Type{Kind: reflect.Func, Args: []*ir.Type{nil, nil, c.Types[0]}, Results: []*ir.Type{nil, c.Types[1], nil}}
			}
			l.Servers(c.Args[0], ServerType, func(s *tool.Server) { l.Register(s, c.Load(c.Args[1]), c.Args[2], typed) })
			return nil
		}
	case "Server.AddTools": // of the first release, whose tools have no model
		return func(c *eval.Call) eval.Value {
			l.UnknownTool()
			c.Escape(c.Args...)
			return nil
		}
	case "Server.Run", "Server.Connect":
		return func(c *eval.Call) eval.Value {
			c.Do(c.Args[2], func(transport eval.Value) {
				if l.onStdio(transport) {
					l.ServeStdio(nil)
				}
			})
			c.Escape(c.Args...)
			return nil
		}
	case "Server.RemoveTools":
		return func(c *eval.Call) eval.Value {
			l.Servers(c.Args[0], ServerType, func(s *tool.Server) { s.Remove(model.ToolKind, c.Args[1]) })
			return nil
		}
	case "CallToolResult.SetError":
		return func(c *eval.Call) eval.Value {
			if ptr, ok := c.Args[0].(*eval.Ptr); ok {
				c.Store(ptr.Field("IsError"), eval.Truth(true))
			}
			return nil
		}
	}
	if name == "ServerRequest.GetParams" {
		return func(c *eval.Call) eval.Value {
			if params, ok := c.Field(c.Load(c.Args[0]), "Params", nil).(*eval.Ptr); ok {
				return &eval.Box{Type: ir.PointerTo(paramsType), Value: params}
			}
			return nil
		}
	}
	if strings.HasPrefix(name, "ServerRequest.") {
		return (*eval.Call).Free
	}
	return l.primitiveMethod(name)
}

func (sdk) IsRequest(t *ir.Type) bool {
	t = t.Base()
	return t.PkgPath() == library.GoSDK && (t.ShortName() == "CallToolRequest" ||
		t.ShortName() == "ServerRequest" && strings.HasPrefix(t.Args[0].Base().ShortName(), "CallToolParams"))
}

func (l sdk) Request(name eval.Value, args *tool.Arguments) eval.Value {
	return l.request(paramsType, name, args)
}

// request returns a request whose parameters are of type t.
func (l sdk) request(t *ir.Type, name, args eval.Value) eval.Value {
	params := &eval.Struct{
		Type: t, Rest: eval.Free(),
		Fields: []eval.Field{{Name: "Name", Value: name}, {Name: "Arguments", Value: args}},
	}
	return l.NewPtr(&eval.Struct{
		Type: adapter.StructType(library.GoSDK, "ServerRequest"), Rest: eval.Free(),
		Fields: []eval.Field{{Name: "Params", Value: l.NewPtr(params)}},
	})
}

func (l sdk) Describe(t *model.Tool, s *eval.Struct, typed *ir.Type) {
	t.Library = "go-sdk"
	t.Resolves, t.Defaults = typed != nil, typed != nil
	t.ChecksHeaders = !l.Before(library.GoSDK, "v1.7.0-0")
	t.AnyCase = l.Before(library.GoSDK, "v1.3.1")
	t.Input, t.Output = l.schema(s, "InputSchema"), l.schema(s, "OutputSchema")
	t.Annotations, t.Meta = l.annotations(l.Field(s, "Annotations", nil)), l.Meta(l.Field(s, "Meta", nil))
	if t.Annotations != nil {
		t.SaysReadOnly, t.SaysDestructive = l.Says(l.Load(l.Field(s, "Annotations", nil)))
	}
	inferredInput := t.Input == nil && typed != nil
	if t.Inferred = inferredInput; inferredInput {
		if in := typed.Args[2]; in.IsAny() {
			t.Empty = true
			t.Input = jsonv.NewObject(jsonv.Member{Key: "type", Value: jsonv.NewString("object")})
		} else {
			t.Input = l.infer(t, in)
		}
	}
	if t.Output == nil && typed != nil && !typed.Results[1].IsAny() {
		t.Output, t.Result = l.infer(t, typed.Results[1]), typed.Results[1]
	}
	switch {
	case t.Input != nil:
		l.demandObject(t, t.Input, "input", inferredInput, typed)
	case t.Registered && !l.OnlySeemsUnset(s, "InputSchema"):
		l.Observe(model.Observation{Kind: model.MissingSchema, Tool: t, Place: t.Place})
		fallthrough
	default:
		t.Input = new(jsonv.Node)
	}
	l.checkDialect(t, t.Input)
	l.checkDialect(t, t.Output)
	if t.Output != nil && l.Before(library.GoSDK, "v1.7.0-0") {
		l.demandObject(t, t.Output, "output", t.Result != nil, typed)
	}
}

// checkDialect records a $schema that google/jsonschema-go cannot validate with. It compares the text exactly.
func (l sdk) checkDialect(t *model.Tool, s *jsonv.Node) {
	known := []string{"", "https://json-schema.org/draft/2020-12/schema"}
	if !l.Before(library.JSONSchema, "v0.4.0") {
		known = append(known, "http://json-schema.org/draft-07/schema#", "https://json-schema.org/draft-07/schema#")
	}
	if dialect := s.Get("$schema"); t.Resolves && t.Registered && !slices.Contains(known, dialect.Str()) && !s.Member("$schema").Maybe {
		l.Observe(model.Observation{Kind: model.UnsupportedDialect, Tool: t, Detail: dialect.Text, Place: model.Place{At: l.Model.Origins[dialect], Trace: t.Trace}})
	}
}

func (l sdk) schema(s *eval.Struct, field string) *jsonv.Node {
	v := l.Field(s, field, nil)
	if v == (eval.Nil{}) {
		return nil
	}
	n := l.JSON(v)
	if set := s.Field(field); set != nil {
		l.Locate(n, set.At)
	}
	return n
}

func (l sdk) infer(t *model.Tool, of *ir.Type) *jsonv.Node {
	isPointer := of.Kind == reflect.Pointer && of.Elem != nil
	if isPointer {
		of = of.Elem
	}
	n, _ := reflector.Google(l.Env, of, reflector.GoogleOptions{Place: t.Place, Failure: "AddTool panics", Addressable: isPointer})
	return n
}

func (l sdk) demandObject(t *model.Tool, s *jsonv.Node, which string, inferred bool, typed *ir.Type) {
	kind := s.Get("type")
	if !t.Complete || s.Kind == jsonv.Unknown || kind.Str() == "object" || kind == nil && s.Open || kind != nil && !kind.Known() {
		return
	}
	o := model.Observation{Kind: model.NonObjectSchema, Tool: t, Place: t.Place, Detail: which, Effect: "AddTool panics"}
	if inferred {
		o.Kind, o.Type = model.NonObjectType, map[string]*ir.Type{"input": typed.Args[2], "output": typed.Results[1]}[which].String()
	} else if at := l.Model.Origins[s]; at.Valid() {
		o.At = at
	}
	l.Observe(o)
}

func (l sdk) annotations(v eval.Value) *jsonv.Node {
	if v == (eval.Nil{}) {
		return nil
	}
	return l.Hints(l.Load(v))
}

// onStdio reports whether a transport is the one on standard input and output, or logs what goes through that.
func (l sdk) onStdio(transport eval.Value) bool {
	box, ok := transport.(*eval.Box)
	if ok && box.Type.Base().Name == library.GoSDK+".LoggingTransport" {
		box, ok = l.Field(l.Load(box.Value), "Transport", nil).(*eval.Box)
	}
	return ok && box.Type.Base().Name == library.GoSDK+".StdioTransport"
}
