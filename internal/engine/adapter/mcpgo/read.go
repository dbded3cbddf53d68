package mcpgo

import (
	"reflect"
	"strings"

	"github.com/opvet/opvet/internal/engine/adapter/tool"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/model"
)

// accepted gives, for the word after Get or Require, the JSON types that the getter converts.
var accepted = map[string][]string{
	"String": {"string"},
	"Int":    {"number", "string"}, "Float": {"number", "string"},
	"Bool":        {"boolean", "string", "number"},
	"StringSlice": {"array"}, "IntSlice": {"array"}, "FloatSlice": {"array"}, "BoolSlice": {"array"},
}

// wordFor is the getter that suits each JSON type.
var wordFor = map[string]string{"string": "String", "integer": "Int", "number": "Float", "boolean": "Bool", "array": "StringSlice"}

// withArguments models a function whose first argument is a request. One that is not a tool's gives unknown results.
func withArguments(f func(*eval.Call, *tool.Arguments) eval.Value) eval.Intrinsic {
	return func(c *eval.Call) eval.Value {
		arguments := c.Field(c.Field(c.Args[0], "Params", nil), "Arguments", nil)
		return c.Each(arguments, func(v eval.Value) eval.Value {
			if args, ok := argumentsOf(v); ok {
				return f(c, args)
			}
			c.Escape(c.Args[1:]...)
			return c.Lost()
		})
	}
}

func (l mcp) reader(name string) eval.Intrinsic {
	method, _ := strings.CutPrefix(name, "CallToolRequest.")
	for _, verb := range []string{"Get", "Require"} {
		if word, ok := strings.CutPrefix(method, verb); ok && accepted[word] != nil && method != name {
			return getter(verb, word)
		}
	}
	switch name {
	case "CallToolRequest.GetArguments":
		return withArguments(func(_ *eval.Call, args *tool.Arguments) eval.Value { return args })
	case "CallToolRequest.GetRawArguments":
		return withArguments(func(c *eval.Call, args *tool.Arguments) eval.Value {
			c.Escape(args)
			return c.Lost()
		})
	case "CallToolRequest.BindArguments":
		return withArguments(func(c *eval.Call, args *tool.Arguments) eval.Value {
			l.Unmarshal(args, c.Args[1])
			return c.Free()
		})
	case "NewTypedToolHandler", "NewStructuredToolHandler":
		return func(made *eval.Call) eval.Value {
			return &eval.Native{Holds: made.Args, Run: func(c *eval.Call) eval.Value {
				request := &eval.Call{Machine: c.Machine, Args: c.Args[1:], Results: 1}
				input := withArguments(func(_ *eval.Call, args *tool.Arguments) eval.Value {
					return args.Input(made.Args[0], made.Types[0], true)
				})(request)
				results := c.Call(made.Args[0], 2, c.Args[0], c.Args[1], input)
				if name == "NewStructuredToolHandler" { // its first result is the content, which the library wraps
					c.Expose(eval.Exposure{How: eval.Used}, results)
					return eval.Tuple{eval.Lost(), eval.Part(results, 1)}
				}
				return results
			}}
		}
	}
	if word, ok := strings.CutPrefix(name, "Parse"); ok && parser(word) {
		// These convert whatever they find.
		return withArguments(func(c *eval.Call, args *tool.Arguments) eval.Value {
			return c.Each(c.Args[1], func(name eval.Value) eval.Value {
				v, present := args.Lookup(name, nil, ir.Loc{})
				if word != "Argument" {
					c.Escape(v)
					v = eval.Free()
				}
				return c.If(present, v, c.Args[2])
			})
		})
	}
	return nil
}

func parser(word string) bool {
	word = strings.TrimRight(word, "0123456789")
	return word == "Argument" || word == "Boolean" || word == "Int" || word == "UInt" || word == "Float" || word == "String" || word == "StringMap"
}

func getter(verb, word string) eval.Intrinsic {
	use := model.ArgUse{Via: "with " + verb + word, Accepts: accepted[word], Effect: "it always gives its default", Instead: map[string]string{}}
	for jsonType, word := range wordFor {
		use.Instead[jsonType] = verb + word
	}
	if item, isList := strings.CutSuffix(word, "Slice"); isList {
		use.Items = accepted[item]
	}
	if verb == "Require" {
		use.Effect = "it always returns an error"
	}
	t := ir.Basic(map[string]reflect.Kind{"String": reflect.String, "Int": reflect.Int, "Float": reflect.Float64, "Bool": reflect.Bool}[word])
	return withArguments(func(c *eval.Call, args *tool.Arguments) eval.Value {
		var fallback eval.Value
		if verb == "Get" {
			fallback = c.Args[2]
		}
		return args.Get(c.Args[1], use, t, fallback)
	})
}
