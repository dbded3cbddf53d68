package contract_test

import (
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
)

func TestArgsIndex(t *testing.T) {
	command := func(validator, run string) string {
		return `cmd := &cobra.Command{Use: "app WORD...", Args: ` + validator + `, RunE: func(cmd *cobra.Command, args []string) error { ` + run + `; return nil }}
		cmd.Flags().Bool("all", false, "")
		_ = cmd.Flags().MarkHidden("all")
		_ = cmd.Execute()`
	}
	const decls = `var check func([]string) error
		func vague(words []string) error {
			if len(words) < 1 { return os.Remove("a") }
			if os.Getpid() > 9 && len(words) != 2 { return os.Remove("b") }
			for _, name := range []string{"a", "b", "c", "d", "e", "f"} { if words[0] == name && os.Getpid() > 3 { return errors.New(name) } }
			return nil
		}
		func pair(words []string) error { if len(words) != 2 { return os.NewSyscallError("pair", os.ErrInvalid) }; return nil }
		func second(words []string) string { return words[1] }
		func need(words []string, n int) error { if len(words) < n { return errors.New("too few") }; return nil }`
	var specs []adaptertest.Spec
	for _, c := range []struct{ says, validator, run, finds string }{
		{"without a validator any number is accepted", "nil", `fmt.Println(args[0])`, `OP212 "app" needs 1 argument here, but accepts none`},
		{"a check may be too weak", "nil", `if len(args) > 0 { fmt.Println(args[1]) }`, `OP212 "app" needs 2 arguments here, but accepts 1 argument`},
		{"a helper may index", "cobra.MinimumNArgs(1)", `fmt.Println(second(args))`, `OP212 "app" needs 2`},
		{"a slice needs its lower bound", "cobra.MaximumNArgs(3)", `fmt.Println(args[1:])`, `OP212 "app" needs 1`},
		{"and no more", "cobra.MinimumNArgs(1)", `fmt.Println(args[1:])`, ""},
		{"a helper may check", "nil", `if err := need(args, 1); err != nil { return err }; fmt.Println(args[0])`, ""},
		{"with errors that are not known", "nil", `if err := vague(args); err != nil { return err }; fmt.Println(args[0])`, ""},
		{"also where only one number gets none", "nil", `if err := pair(args); err != nil { return err }; if len(args) != 2 { fmt.Println(args[0]) }`, ""},
		{"an error that does not depend on the number is no check", "nil", `if err := os.Remove("a"); err != nil { return err }; fmt.Println(args[0])`, `OP212 "app" needs 1`},
		{"so may unknown code", "nil", `if err := check(args); err != nil { return err }; fmt.Println(args[0])`, ""},
		{"or one of cobra's validators", "nil", `if err := cobra.ExactArgs(1)(cmd, args); err != nil { return err }; fmt.Println(args[0])`, ""},
		{"the flag set knows the number too", "nil", `if cmd.Flags().NArg() > 0 { fmt.Println(args[0]) }`, ""},
		{"arithmetic on the length may be a check", "nil", `if len(args)-1 >= 0 { fmt.Println(args[0]) }`, ""},
		{"a loop runs only over some", "nil", `for range args { fmt.Println(args[0]) }`, ""},
		{"a check may depend on a flag that is read twice", "nil", `if !cmd.Flags().Changed("all") && len(args) == 0 { return errors.New("none") }
			if !cmd.Flags().Changed("all") { fmt.Println(args[0]) }`, ""},
	} {
		spec := adaptertest.Spec{Says: c.says, Decls: decls, Main: command(c.validator, c.run)}
		if c.finds != "" {
			spec.Finds = []string{c.finds}
		}
		specs = append(specs, spec)
	}
	adaptertest.Run(t, library.Cobra, specs)
}

// served is a server on stdio whose one tool has the given options and handler. before runs ahead of it.
func served(before, options, handler string) string {
	return before + `
	s := server.NewMCPServer("demo", "1")
	s.AddTool(mcp.NewTool("t", ` + options + `), func(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		` + handler + `
	})
	_ = server.ServeStdio(s)`
}

func TestStdioWrite(t *testing.T) {
	const done = "\nreturn mcp.NewToolResultText(\"\"), nil"
	const decls = `type client struct{ quiet bool }
		var api *client
		func (c *client) fetch() { fmt.Println("fetching") }
		func (c *client) note() { if c.quiet { return }; fmt.Println("noted") }`
	adaptertest.Run(t, library.MCPGo, []adaptertest.Spec{
		{Says: "code that a handler calls prints", Decls: decls, Main: served("", "", "api.fetch()"+done), Finds: []string{`OP214 tool "t" writes`}},
		{Says: "a setting may turn that off", Decls: decls, Main: served("", "", "api.note()"+done)},
		{Says: "a greeting is one fault", Main: served(`fmt.Println("a"); fmt.Fprintln(os.Stdout, "b")`, "", done), Finds: []string{"OP214 the program writes"}},
		{Says: "a print on another path is none", Main: served(`if len(os.Getenv("V")) > 0 { fmt.Println("1.0"); return }`, "", done)},
		{Says: "a logger counts where it is used", Main: served(`logger := log.New(os.Stdout, "", 0)`, "", `logger.Print("a")`+done), Finds: []string{"OP214 this logger"}},
		{Says: "and not where it is unused", Main: served(`logger := log.New(os.Stdout, "", 0); _ = logger`, "", `log.Print("a")`+done)},
		{Says: "the last destination counts", Main: served(`log.SetOutput(os.Stdout); log.SetOutput(os.Stderr)`, "", `log.Print("a")`+done)},
	}, library.MCPGoServer)
}

func TestResultsAndDefaults(t *testing.T) {
	const total, decls = "mcp.WithOutputSchema[total]()", `type total struct{ Sum int 'json:"sum"' }`
	structured := func(content string) string { return "return mcp.NewToolResultStructuredOnly(" + content + "), nil" }
	const mismatch = `OP213 tool "t" has an output schema, but this result `
	limit := func(fallback string) string {
		return served("", `mcp.WithNumber("n", mcp.DefaultNumber(20))`, `return mcp.NewToolResultText(strconv.Itoa(req.GetInt("n", `+fallback+`))), nil`)
	}
	adaptertest.Run(t, library.MCPGo, []adaptertest.Spec{
		{Says: "one path gives only text", Decls: decls, Finds: []string{mismatch + "has no structured content"},
			Main: served("", total, `if os.Getenv("A") == "" { return mcp.NewToolResultText("none"), nil }; `+structured("total{}"))},
		{Says: "an error needs no content", Decls: decls, Main: served("", total, `if os.Getenv("A") == "" { return mcp.NewToolResultError("none"), nil }; `+structured("total{}"))},
		{Says: "a property is missing", Decls: decls, Main: served("", total, structured(`map[string]any{"total": 3}`)), Finds: []string{mismatch + `lacks the required property "sum"`}},
		{Says: "a property has another type", Decls: decls, Main: served("", total, structured(`map[string]any{"sum": "3"}`)), Finds: []string{mismatch + `has "sum" of type string`}},
		{Says: "a getter's default does not apply where the argument is known to be there",
			Main: strings.Replace(limit("50"), "return mcp.", `if _, ok := req.GetArguments()["n"]; !ok { return mcp.NewToolResultText(""), nil }; return mcp.`, 1)},
		{Says: "a getter has another default", Main: limit("50"), Finds: []string{`OP215 tool "t" takes 50`}},
		{Says: "-1 marks absence", Main: limit("-1")},
		{Says: "optional arguments may be absent altogether", Finds: []string{`OP210 tool "t" asserts that its arguments are a map`},
			Main: served("", "", `return mcp.NewToolResultText(fmt.Sprint(len(req.Params.Arguments.(map[string]any)))), nil`)},
		{Says: "a handler may test for that", Main: served("", "", `if req.Params.Arguments == nil { return nil, errors.New("none") }
			return mcp.NewToolResultText(fmt.Sprint(len(req.Params.Arguments.(map[string]any)))), nil`)},
	}, library.MCPGoServer)
}

func TestRequiredDefaults(t *testing.T) {
	command := func(more string) string {
		return `cmd := &cobra.Command{Use: "app", Run: func(cmd *cobra.Command, _ []string) { fmt.Println(cmd.Flags().GetInt("nodes")) }}
		cmd.Flags().Int("nodes", 3, "")
		` + more + `
		_ = cmd.Execute()`
	}
	const mark = `_ = cmd.MarkFlagRequired("nodes")`
	adaptertest.Run(t, library.Cobra, []adaptertest.Spec{
		{Says: "a required flag has no use for a default", Main: command(mark), Finds: []string{`OP215 --nodes of "app" is required, so its default 3`}},
		{Says: "it has where the flag is not always required", Main: command(`if os.Getenv("CI") != "" { ` + mark + ` }`)},
		{Says: "or where a hook sets it", Main: command(mark + `; cmd.PreRun = func(*cobra.Command, []string) { _ = cmd.Flags().Set("nodes", "3") }`)},
	})
}

func TestPortability(t *testing.T) {
	input := func(schema string) string {
		return `mcp.NewServer(nil, nil).AddTool(&mcp.Tool{Name: "t", InputSchema: json.RawMessage('{"type": "object"` + schema + `}')}, nil)`
	}
	const lead = `OP208 input schema of tool "t": `
	adaptertest.Run(t, library.GoSDK, []adaptertest.Spec{
		{Says: "no properties", Main: input(""), Finds: []string{lead + `an object without "properties"`}},
		{Says: "not at the root", Main: input(`, "properties": {}, "not": {"required": ["a"]}`), Finds: []string{lead + "not at the root"}},
		{Says: "an odd key", Main: input(`, "properties": {"$top": {}}`), Finds: []string{lead + `property "$top": this name`}},
		{Says: "bare items", Main: input(`, "properties": {"a": {"type": "array", "items": true}}`), Finds: []string{lead + `property "a`}},
		{Says: "dots and slices that may be null are spared", Main: input(`, "properties": {"a.b": {"type": ["null", "array"], "items": {}}}`)},
		{Says: "either of two empty maps is listed", Main: `s := &jsonschema.Schema{Type: "object"}
			if os.Getenv("A") != "" { s.Properties = map[string]*jsonschema.Schema{} }
			if s.Properties == nil { s.Properties = map[string]*jsonschema.Schema{} }
			mcp.NewServer(nil, nil).AddTool(&mcp.Tool{Name: "t", InputSchema: s}, nil)`},
		{Says: "a long name", Main: `mcp.AddTool[any, any](mcp.NewServer(nil, nil), &mcp.Tool{Name: fmt.Sprintf("t%064d", 0)}, nil)`, Finds: []string{`OP208 tool name`}},
		{Says: "a variable for a host", Main: `mcp.NewServer(nil, nil).AddResource(&mcp.Resource{URI: "notes://{id}"}, nil)`, Finds: []string{`OP216 resource "notes://{id}" cannot be parsed`}},
	}, library.JSONSchema)
}

func TestUntypedInput(t *testing.T) {
	decodes := func(fields, reads string) string {
		return `mcp.AddTool(mcp.NewServer(nil, nil), &mcp.Tool{Name: "t"}, func(_ context.Context, _ *mcp.CallToolRequest, in any) (*mcp.CallToolResult, any, error) {
			var args struct{ ` + fields + ` }
			data, _ := json.Marshal(in)
			err := json.Unmarshal(data, &args)
			fmt.Fprint(os.Stderr, ` + reads + `)
			return nil, nil, err
		})`
	}
	adaptertest.Run(t, library.GoSDK, []adaptertest.Spec{
		{Says: "one read is reported where it is", Main: decodes(`A string 'json:"a"'`, "args.A"), Finds: []string{`OP209 tool "t" reads the argument "a"`}},
		{Says: "several are one fault of the tool", Main: decodes(`A string 'json:"a"'; B int 'json:"b"'`, "args.A, args.B"), Finds: []string{`OP209 tool "t" reads "a", "b", but`}},
	})
}

func TestMiddleware(t *testing.T) {
	const decls = `type handler = func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error)
		func subject(args map[string]any) string { name, _ := args["pod"].(string); return name }
		func audited(next handler) handler {
			return func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				log.Println(subject(req.GetArguments()), req.GetString("cluster", ""))
				return next(ctx, req)
			}
		}`
	adaptertest.Run(t, library.MCPGo, []adaptertest.Spec{{
		Says: "what wraps any handler may read what only some tools have, and the handler itself may not", Decls: decls,
		Main: `server.NewMCPServer("demo", "1").AddTool(mcp.NewTool("list", mcp.WithString("kind")),
			audited(func(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return mcp.NewToolResultText(req.GetString("kind", "") + req.GetString("zone", "")), nil
			}))`,
		Finds: []string{`OP209 tool "list" reads the argument "zone"`},
	}}, library.MCPGoServer)
}
