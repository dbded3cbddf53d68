package difftest

import (
	"fmt"
	"strings"

	"golang.org/x/mod/semver"
)

func (p *program) mcpgoBefore(version string) bool {
	return semver.Compare(p.versions[mcpgoPath], version) < 0
}

// tools returns the steps that register some tools on x, which are now and then named alike.
// offer does the same for a prompt, a resource or a template, by kind from 0 to 2.
func (p *program) tools(t string, register func(name string) code, offer func(kind int, name string) string) string {
	names := shuffled(p, verbs)[:1+p.IntN(3)]
	if p.oneIn(8) {
		names = append(names, names[0])
	}
	p.declared = len(names)
	var steps []code
	for _, name := range names {
		steps = append(steps, register(name))
	}
	for range p.IntN(3) {
		kind, name := p.IntN(3), pick(p, verbs[:4]...)
		steps = append(steps, func() string { return offer(kind, name) })
		p.declared++
	}
	// A tool that is written twice would differ between the two arms.
	p.branched = true
	return p.apply(t, steps)
}

// goType returns a type that both encoding/json and the reflectors can describe.
func (p *program) goType(depth int, invopop bool) string {
	inner := func() string { return p.goType(depth+1, invopop) }
	switch p.IntN(8 + 8*depth) {
	case 0:
		return "*" + strings.TrimLeft(inner(), "*")
	case 1:
		return "[]" + inner()
	case 2:
		return "map[string]" + inner()
	case 3:
		return p.goStruct(depth+1, invopop)
	case 4:
		return pick(p, "[2]int", "time.Time", "time.Duration", "any", "[]any", "map[string]any")
	case 5:
		return p.elsewhere(func(name string) { p.declare("type %s %s", name, pick(p, "string", "int", "[]string")) })
	case 6:
		if invopop { // opvet does not spell the name under which it defines an instance
			break
		}
		return p.elsewhere(func(name string) { p.declare("type %s[T any] struct {\nItems []T `json:\"items\"`\n}", name) }) + "[" + pick(p, "string", "int") + "]"
	}
	return pick(p, "string", "string", "bool", "int", "int8", "int32", "int64", "uint", "uint16", "float32", "float64")
}

// goStruct returns a struct type with the tags of one of the two reflectors.
func (p *program) goStruct(depth int, invopop bool) string {
	literal := func() string {
		body := ""
		if depth == 0 && p.oneIn(4) {
			body += p.elsewhere(func(name string) {
				p.declare("type %s struct {\nPage int `json:\"page%s\"`\n}", name, pick(p, "", ",omitempty"))
			}) + "\n"
		}
		for _, word := range shuffled(p, words)[:1+p.IntN(3)] {
			t := p.goType(depth, invopop)
			tag := pick(p, `json:"%s"`, `json:"%s"`, `json:"%s,omitempty"`, `json:"%s,omitzero"`, `yaml:"%s"`, `json:"-" yaml:"%s"`, `json:",omitempty" yaml:"%s"`)
			switch {
			case p.oneIn(2) || strings.Contains(tag, `"-"`):
			case !invopop && p.library == "mcpgo" && t == "string" && !p.mcpgoBefore("v0.58.0") && p.oneIn(2):
				tag += ` enum:"a,b"`
			case !invopop:
				tag += ` jsonschema:"what to use"`
			case t == "string":
				tag += pick(p, ` jsonschema:"enum=a,enum=b,default=a"`, ` jsonschema:"minLength=1,pattern=^a"`)
			case t == "int":
				tag += ` jsonschema:"minimum=1,maximum=9"`
			default:
				tag += pick(p, ` jsonschema:"description=what to use"`, ` jsonschema:"required"`, ` jsonschema_description:"this, or that"`)
			}
			body += fmt.Sprintf("F%s %s `"+tag+"`\n", strings.ReplaceAll(word, "-", ""), t, word)
		}
		return "struct {\n" + body + pick(p, "", "", "hidden int\n") + "}"
	}
	if depth > 0 && p.oneIn(3) {
		return literal()
	}
	return p.elsewhere(func(name string) { p.declare("type %s %s", name, literal()) })
}

const rawSchema = `{"type":"object","properties":{"id":{"type":"integer","minimum":1},"tags":{"type":"array","items":{"type":"string"}}},"required":["id"]}`

func sdkProgram(p *program) string {
	register := func(name string) code {
		return func() string {
			tool := func(schema code) string {
				return p.value("*mcp.Tool", func() string {
					return fmt.Sprintf("&mcp.Tool{Name: %s, Description: %s, InputSchema: %s}", p.str(name), p.str("does "+name), schema())
				})
			}
			if p.oneIn(3) {
				const handler = "func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { return &mcp.CallToolResult{}, nil }"
				return fmt.Sprintf("x.AddTool(%s, %s)", tool(p.sdkSchema), handler)
			}
			in, out := pick(p, "", "", "*")+p.goStruct(0, false), "any"
			if p.oneIn(2) {
				out = pick(p, "", "*") + p.goStruct(0, false)
			}
			if p.oneIn(10) {
				in = pick(p, "any", "map[string]any", "struct{}", "string", "[]int", "struct{ F func() }", "struct{ M map[int]string }",
					"struct{ A int `jsonschema:\"minimum=1\"` }", "struct{ A int `jsonschema:\"\"` }")
			}
			add := "mcp.AddTool"
			if p.oneIn(3) {
				add = p.elsewhere(func(name string) {
					p.declare("func %s[I, O any](s *mcp.Server, t *mcp.Tool, h mcp.ToolHandlerFor[I, O]) { mcp.AddTool(s, t, h) }", name)
				})
			}
			return fmt.Sprintf("%s(x, %s, func(context.Context, *mcp.CallToolRequest, %s) (_ *mcp.CallToolResult, out %s, _ error) { return })", add, tool(text("nil")), in, out)
		}
	}
	return p.builder("*mcp.Server", "x := mcp.NewServer(&mcp.Implementation{Name: \"app\"}, nil)\n"+p.tools("*mcp.Server", register, p.sdkPrimitive)+"\nreturn x")
}

// sdkSchema returns an input schema that the program builds by itself.
func (p *program) sdkSchema() string {
	const t = "*jsonschema.Schema"
	var steps []code
	for _, word := range shuffled(p, verbs)[:1+p.IntN(3)] {
		steps = append(steps, func() string {
			property := pick(p, `Type: "string", Enum: []any{"a", "b"}`, `Type: "integer", Minimum: jsonschema.Ptr(1.0), Default: json.RawMessage("2")`,
				`Types: []string{"null", "boolean"}`, `Type: "array", Items: &jsonschema.Schema{Type: "number"}, MinItems: jsonschema.Ptr(1)`)
			return fmt.Sprintf("x.Properties[%s] = &jsonschema.Schema{%s}", p.str(word), property) + pick(p, "", "\nx.Required = append(x.Required, "+p.str(word)+")")
		})
	}
	start := `x := &jsonschema.Schema{Type: "object"}`
	switch p.IntN(12) {
	case 0:
		return pick(p, "nil", `map[string]any{"type": "string"}`)
	case 1, 2:
		return "json.RawMessage(`" + rawSchema + "`)"
	case 3, 4:
		return fmt.Sprintf(`map[string]any{"type": "object", "properties": map[string]any{%s: map[string]any{"type": "boolean", "default": true}}}`, p.str(pick(p, words...)))
	case 5, 6, 7, 8:
		start = fmt.Sprintf("x, err := jsonschema.For[%s](nil)\nif err != nil {\npanic(err)\n}", p.goStruct(0, false))
	}
	return fmt.Sprintf("func() %s {\n%s\nif x.Properties == nil {\nx.Properties = map[string]%[1]s{}\n}\n%[3]s\nreturn x\n}()", t, start, p.apply(t, steps))
}

func mcpgoProgram(p *program) string {
	const handler = "func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) { return mcp.NewToolResultText(\"done\"), nil }"
	register := func(name string) code {
		return func() string {
			form := pick(p, "x.AddTool(%s, %s)", "x.AddTools(server.ServerTool{Tool: %s, Handler: %s})")
			return fmt.Sprintf(form, p.value("mcp.Tool", func() string { return p.mcpgoTool(name) }), handler)
		}
	}
	strict := when(!p.mcpgoBefore("v1.6.0") && p.oneIn(3), ", server.WithStrictInputSchemaDefault()")
	return p.builder("*server.MCPServer", "x := server.NewMCPServer(\"app\", \"1\""+strict+")\n"+p.tools("*server.MCPServer", register, p.mcpgoPrimitive)+"\nreturn x")
}

// properties holds, for each kind of property, the options that it needs and those that it may have.
var properties = [][]string{
	{"String", "", `mcp.Enum("a", "b")`, `mcp.DefaultString("a")`, `mcp.Pattern("^[ab]")`, "mcp.MaxLength(9)"},
	{"Number", "", "mcp.Min(1)", "mcp.Max(9.5)", "mcp.DefaultNumber(2)"},
	{"Boolean", "", "mcp.DefaultBool(false)"},
	{"Array", `mcp.Items(map[string]any{"type": "string"})`, "mcp.MinItems(1)", "mcp.UniqueItems(true)"},
	{"Object", "", `mcp.Properties(map[string]any{"id": map[string]any{"type": "integer"}})`, "mcp.AdditionalProperties(false)"},
}

func (p *program) mcpgoTool(name string) string {
	invopop, infers := p.mcpgoBefore("v0.46.0"), !p.mcpgoBefore("v0.38.0")
	options := []code{func() string { return "mcp.WithDescription(" + p.str("does "+name) + ")" }}
	switch form := p.IntN(8); {
	case form == 0:
		schema := pick(p, rawSchema, rawSchema, strings.TrimSuffix(rawSchema, "}")+",}")
		return fmt.Sprintf("mcp.NewToolWithRawSchema(%s, %q, json.RawMessage(`%s`))", p.str(name), "does "+name, schema)
	case form == 1:
		return fmt.Sprintf("func() mcp.Tool {\nr := invopop.Reflector{%s}\nschema, _ := json.Marshal(r.Reflect(&%s{}))\nreturn mcp.NewToolWithRawSchema(%s, %q, schema)\n}()",
			pick(p, "DoNotReference: true", "ExpandedStruct: true")+pick(p, "", ", Anonymous: true")+pick(p, "", ", AllowAdditionalProperties: true", ", RequiredFromJSONSchemaTags: true"),
			p.goStruct(0, true), p.str(name), "does "+name)
	case form <= 4 && infers:
		options = append(options, func() string { return "mcp.WithInputSchema[" + p.goStruct(0, invopop) + "]()" })
	default:
		for _, word := range shuffled(p, words)[:p.IntN(4)] {
			property := pick(p, properties...)
			var chosen []code
			for i, option := range append(property[1:len(property):len(property)], "mcp.Required()", `mcp.Description("what to use")`) {
				if option != "" && (i == 0 || p.oneIn(3)) {
					chosen = append(chosen, text("%s", option))
				}
			}
			options = append(options, func() string {
				return fmt.Sprintf("mcp.With%s(%s, %s...)", property[0], p.str(word), p.list("mcp.PropertyOption", chosen))
			})
		}
	}
	if infers && p.oneIn(3) {
		options = append(options, func() string { return "mcp.WithOutputSchema[" + p.goStruct(0, invopop) + "]()" })
	}
	return fmt.Sprintf("mcp.NewTool(%s, %s...)", p.str(name), p.list("mcp.ToolOption", options))
}

func (p *program) sdkPrimitive(kind int, name string) string {
	t := []string{"Prompt", "Resource", "ResourceTemplate"}[kind]
	return fmt.Sprintf("x.Add%s(%s, nil)", t, p.value("*mcp."+t, func() string {
		fields := fmt.Sprintf("Name: %s, Description: %s", p.str(name), p.str("gives "+name))
		if kind > 0 {
			return fmt.Sprintf("&mcp.%s{%s, %s: %s, MIMEType: %q}", t, fields, []string{1: "URI", "URITemplate"}[kind], p.str(uriOf(kind, name)), pick(p, "", "text/plain"))
		}
		var arguments []code
		for _, word := range shuffled(p, words)[:p.IntN(3)] {
			arguments = append(arguments, text("&mcp.PromptArgument{Name: %q, Description: %q, Required: %t}", word, pick(p, "", "what to use"), p.oneIn(2)))
		}
		return fmt.Sprintf("&mcp.Prompt{%s, Arguments: %s}", fields, p.list("*mcp.PromptArgument", arguments))
	}))
}

func (p *program) mcpgoPrimitive(kind int, name string) string {
	t, word := []string{"Prompt", "Resource", "ResourceTemplate"}[kind], []string{"Prompt", "Resource", "Template"}[kind]
	return fmt.Sprintf("x.Add%s(%s, nil)", t, p.value("mcp."+t, func() string {
		options := []code{func() string { return fmt.Sprintf("mcp.With%sDescription(%s)", word, p.str("gives "+name)) }}
		if kind > 0 {
			options = append(options, text(`mcp.With%sMIMEType("text/plain")`, when(kind == 2, "Template")))
			return fmt.Sprintf("mcp.New%s(%s, %s, %s...)", t, p.str(uriOf(kind, name)), p.str(name), p.list("mcp."+t+"Option", options))
		}
		for _, word := range shuffled(p, words)[:p.IntN(3)] {
			options = append(options, text("mcp.WithArgument(%q%s)", word, pick(p, "", ", mcp.RequiredArgument()", `, mcp.ArgumentDescription("what to use")`)))
		}
		return fmt.Sprintf("mcp.NewPrompt(%s, %s...)", p.str(name), p.list("mcp.PromptOption", options))
	}))
}

func uriOf(kind int, name string) string { return "app://" + name + when(kind == 2, "/{id}") }
