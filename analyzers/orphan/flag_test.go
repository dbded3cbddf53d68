package orphan_test

import (
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
)

// withOptions is a command that binds --a and --b to the fields of o, and then runs the given code.
func withOptions(run string) string {
	return `o := &options{}
	cmd := &cobra.Command{Use: "app", Run: func(cmd *cobra.Command, _ []string) { ` + run + ` }}
	cmd.Flags().StringVar(&o.A, "a", "", "")
	cmd.Flags().StringVar(&o.B, "b", "", "")
	_ = cmd.Execute()`
}

const options = `type options struct{ A, B string }
	func (o *options) show() { fmt.Println(o.A) }
	func work(o *options) { if o != nil { byValue(*o) } }
	func byValue(o options) { fmt.Println(o.A) }
	func again(o *options, n int) { if n > 0 { again(o, n-1) }; o.show() }
	var elsewhere func(*options)
	`

func TestUnreadVariables(t *testing.T) {
	unreadB := []string{`OP104 --b of "app" is never read`}
	adaptertest.Run(t, library.Cobra, []adaptertest.Spec{
		{Says: "a field is followed through calls and copies", Decls: options, Main: withOptions(`work(o)`), Finds: unreadB},
		{Says: "and through methods, aliases and recursion", Decls: options, Main: withOptions(`p := o; again(p, 3)`), Finds: unreadB},
		{Says: "and into a struct that wraps it", Decls: options + `type job struct{ o *options; n int }
			func (j job) do() { work(j.o) }`, Main: withOptions(`j := &job{o: o, n: 1}; j.do()`), Finds: unreadB},
		{Says: "which may be printed", Decls: options, Main: withOptions(`j := struct{ o options }{*o}; o.show(); fmt.Println(j)`)},
		{Says: "to assign is not to read", Decls: options, Main: withOptions(`o.B = "x"; o.show()`), Finds: unreadB},
		{Says: "a struct that is encoded is read", Decls: options, Main: withOptions(`fmt.Println(json.Marshal(o))`)},
		{Says: "so is one that is handed to unknown code", Decls: options, Main: withOptions(`o.show(); elsewhere(o)`)},
		{Says: "a read in code that cannot run counts", Decls: options, Main: withOptions(`o.show(); if false { fmt.Println(o.B) }`)},
		{Says: "a variable's flag may be read by name", Decls: options, Main: withOptions(`o.show(); fmt.Println(cmd.Flags().Changed("b"))`)},
		{Says: "or by a name that is not known", Decls: options, Main: withOptions(`o.show(); fmt.Println(cmd.Flags().GetString(os.Getenv("F")))`)},
		{Says: "or in a function that a model has no need to call", Decls: options,
			Main: withOptions(`o.show(); slices.SortFunc(os.Environ(), func(_, _ string) int { n, _ := cmd.Flags().GetString("b"); return len(n) })`)},
		{Says: "or on another platform", Decls: options + `func b(cmd *cobra.Command) { fmt.Println(cmd.Flags().GetString("b")) }`, Main: withOptions(`o.show(); if os.PathSeparator == 0 { b(cmd) }`)},
		{Says: "code that cannot run hides no other flag", Decls: options, Main: withOptions(`o.show(); if os.PathSeparator == 0 { _ = cmd.Help() }`), Finds: unreadB},
		{Says: "a visit that asks only for types reads no flag", Decls: options, Finds: unreadB,
			Main: withOptions(`o.show(); n := 0; cmd.Flags().Visit(func(f *pflag.Flag) { if f.Value.Type() != "bool" { n++ } }); fmt.Println(n)`)},
		{Says: "counting them reads none that has a value", Decls: options, Main: withOptions(`o.show(); fmt.Println(cmd.Flags().NFlag())`), Finds: unreadB},
		{Says: "a visit for types reads none where it cannot run, either", Decls: options, Finds: unreadB,
			Main: withOptions(`o.show(); if os.PathSeparator == 0 { cmd.Flags().Visit(func(f *pflag.Flag) { fmt.Println(f.Value.Type()) }) }`)},
		{Says: "a visit that takes names may", Decls: options, Main: withOptions(`o.show(); cmd.Flags().Visit(func(f *pflag.Flag) { fmt.Println(f.Name) })`)},
		{Says: "a manual that is written before parsing reads none", Decls: options + `func manual(c *cobra.Command) { fmt.Println(c.Flags().FlagUsages()) }`, Finds: unreadB,
			Main: strings.Replace(withOptions(`o.show()`), "_ = cmd.Execute()", "manual(cmd); _ = cmd.Execute()", 1)},
		{Says: "one that is written afterwards may", Decls: options + `func manual(c *cobra.Command) { c.Flags().VisitAll(func(f *pflag.Flag) { fmt.Println(f.Value.String()) }) }`,
			Main: withOptions(`o.show()`) + "; manual(cmd)"},
		{Says: "a capacity is a read", Decls: options, Main: withOptions(`o.show(); fmt.Println(make(chan int, len(o.B)+1))`)},
		{Says: "so is the choice of a channel", Decls: options + "var queues map[string]chan int", Main: withOptions(`o.show(); queues[o.B] <- 1`)},
		{Says: "main may read it afterwards", Decls: options, Main: withOptions(`o.show()`) + "\nfmt.Println(o.B)"},
		{Says: "or in a deferred call", Decls: options, Main: `o := &options{}
			defer func() { fmt.Println(o.B) }()` + withOptions(`o.show()`)[len("o := &options{}"):]},
		{Says: "a context may carry it", Decls: options, Main: `o := &options{}
			cmd := &cobra.Command{Use: "app", Run: func(cmd *cobra.Command, _ []string) { o.show(); fmt.Println(cmd.Context().Value(1)) }}
			cmd.Flags().StringVar(&o.A, "a", "", "")
			cmd.Flags().StringVar(&o.B, "b", "", "")
			_ = cmd.ExecuteContext(context.WithValue(context.Background(), 1, o))`},
		{Says: "an initialiser may read it", Decls: options, Main: `o := &options{}
			cobra.OnInitialize(func() { fmt.Println(o.B) })` + withOptions(`o.show()`)[len("o := &options{}"):]},
		{Says: "a program that reads os.Args for it has a use for it", Decls: options, Main: `fmt.Println(slices.Contains(os.Args, "--b"))
			` + withOptions(`o.show()`)},
		{Says: "a command that only shows a notice has no use for its flags", Decls: options, Main: withOptions(`fmt.Println("use another command")`) + "\nfmt.Println(o.A)"},
		{Says: "nor has one that picks its notice by its arguments", Decls: options, Main: strings.Replace(withOptions(`if len(args) == 0 { fmt.Println("use another command") }`), "_ []", "args []", 1) + "\nfmt.Println(o.A)"},
		{Says: "one that picks it by a flag does work", Decls: options, Main: withOptions(`if o.A == "" { fmt.Println("none") }`), Finds: unreadB},
		{Says: "help that is not known may say that the flag is idle", Decls: options, Main: strings.Replace(withOptions(`o.show()`), `"b", "", ""`, `"b", "", os.Getenv("HELP")`, 1)},
		{Says: "a program that reads no flag is a sketch", Decls: options, Main: withOptions(`fmt.Println()`)},
	}, library.Pflag)
}

func TestUnreadSwitches(t *testing.T) {
	adaptertest.Run(t, library.Cobra, []adaptertest.Spec{{
		Says: "a switch that confirms, or that names the default, needs no reading",
		Main: `cmd := &cobra.Command{Use: "app", Run: func(cmd *cobra.Command, _ []string) { fmt.Println(cmd.Flags().GetBool("v1")) }}
		for _, name := range []string{"v1", "v2", "yes", "quiet"} {
			cmd.Flags().Bool(name, false, "")
		}
		cmd.Flags().Bool("plain", false, "print plain text (default)")
		cmd.MarkFlagsMutuallyExclusive("v1", "v2")
		_ = cmd.MarkFlagRequired("yes")
		_ = cmd.Execute()`,
		Finds: []string{`OP104 --quiet of "app"`},
	}, {
		Says: "nor does one that may be there to be counted",
		Main: `cmd := &cobra.Command{Use: "app", Run: func(cmd *cobra.Command, _ []string) { fmt.Println(cmd.Flags().NFlag(), cmd.Flags().Changed("name")) }}
		cmd.Flags().String("name", "", "")
		cmd.Flags().Bool("auto", false, "")
		_ = cmd.Execute()`,
	}})
}

func TestUnreadSharedFlags(t *testing.T) {
	tree := func(reads string) string {
		return `root := &cobra.Command{Use: "app"}
		root.AddCommand(
			remote(&cobra.Command{Use: "pull", Run: func(cmd *cobra.Command, _ []string) { get(cmd, "host", "user", "key") }}),
			remote(&cobra.Command{Use: "ping", Run: func(cmd *cobra.Command, _ []string) { get(cmd, ` + reads + `) }}))
		_ = root.Execute()`
	}
	const decls = `func remote(cmd *cobra.Command) *cobra.Command {
			cmd.Flags().String("host", "", "")
			cmd.Flags().String("user", "", "")
			cmd.Flags().String("key", "", "")
			return cmd
		}
		func get(cmd *cobra.Command, names ...string) { for _, name := range names { fmt.Println(cmd.Flags().GetString(name)) } }`
	adaptertest.Run(t, library.Cobra, []adaptertest.Spec{
		{Says: "one flag of a group is forgotten", Decls: decls, Main: tree(`"host", "user"`), Finds: []string{`OP104 "app ping" shares --key`}},
		{Says: "a group is taken for the sake of one flag", Decls: decls, Main: tree(`"host"`)},
	})
}

func TestUnreadPackageVariables(t *testing.T) {
	tree := func(stop string) string {
		return `start := &cobra.Command{Use: "start", Run: runStart}
		stop := &cobra.Command{Use: "stop", Run: func(cmd *cobra.Command, args []string) { ` + stop + ` }}
		start.Flags().BoolVar(&wait, "wait", false, "")
		stop.Flags().BoolVar(&wait, "wait", false, "")
		root := &cobra.Command{Use: "app"}
		root.AddCommand(start, stop)
		_ = root.Execute()`
	}
	const decls = `var wait bool
		func runStart(*cobra.Command, []string) { pause() }
		func pause() { fmt.Println(wait) }
		`
	adaptertest.Run(t, library.Cobra, []adaptertest.Spec{
		{Says: "a variable is read for each command apart", Decls: decls, Main: tree(`fmt.Println()`), Finds: []string{`OP104 --wait of "app stop" is never read`}},
		{Says: "a command may call the function that reads it", Decls: decls, Main: tree(`pause()`)},
		{Says: "or the other command's hook", Decls: decls, Main: tree(`start.Run(cmd, args)`)},
		{Says: "a function that is a value may run under any command", Decls: decls + "var later = []func(){pause}", Main: tree(`later[len(args)]()`)},
	})
}

func TestUnreadOfSets(t *testing.T) {
	visit := func(body string) string {
		return `flag.Bool("a", false, ""); flag.Bool("b", false, ""); flag.Parse()
		flag.Visit(func(f *flag.Flag) { switch f.Name { case "a": fmt.Println(f.Value); ` + body + ` } })`
	}
	adaptertest.Run(t, library.Flag, []adaptertest.Spec{
		{Says: "a switch on the flags that were given lacks a case", Main: visit(""), Finds: []string{"OP104 -b is never read"}},
		{Says: "a case needs only the name", Main: visit(`case "b": fmt.Println()`)},
		{Says: "a default may use any name", Main: visit(`default: fmt.Println(f.Name)`)},
	})
	adaptertest.Run(t, library.Cobra, []adaptertest.Spec{{
		Says: "a case may hand its flag to a getter of the program's",
		Decls: `func get(set *pflag.FlagSet, name string) { fmt.Println(set.GetBool(name)) }
		func apply(set *pflag.FlagSet, all bool) {
			pick := func(f *pflag.Flag) { switch f.Name { case "a", "c": get(set, f.Name) } }
			if all { set.VisitAll(pick) } else { set.Visit(pick) }
		}`,
		Main: `cmd := &cobra.Command{Use: "app", Run: func(cmd *cobra.Command, args []string) { apply(cmd.Flags(), len(args) > 0) }}
		cmd.Flags().Bool("a", false, "")
		cmd.Flags().Bool("b", false, "")
		_ = cmd.Execute()`,
		Finds: []string{`OP104 --b of "app"`},
	}}, library.Pflag)
	adaptertest.Run(t, library.Flag, []adaptertest.Spec{{
		Says: "options that a parser returns are followed in its caller",
		Decls: `type options struct{ a, b string }
		var c, d = flag.Bool("c", false, ""), flag.Bool("d", false, "")
		func parse() (*options, error) {
			o := new(options)
			flag.StringVar(&o.a, "a", "", "")
			flag.StringVar(&o.b, "b", "", "")
			flag.Parse()
			return o, nil
		}`,
		Main:  `o, _ := parse(); fmt.Println(o.a, *d)`,
		Finds: []string{"OP104 -c is never read", "OP104 -b is never read"},
	}})
	adaptertest.Run(t, library.UrfaveV3, []adaptertest.Spec{{
		Says: "a flag is read by any of its names, through its destination, or by a command below",
		Main: `var d, e string
		app := &cli.Command{Name: "app", Flags: []cli.Flag{
			&cli.StringFlag{Name: "alpha", Aliases: []string{"a"}}, &cli.StringFlag{Name: "beta"},
			&cli.StringFlag{Name: "delta", Destination: &d}, &cli.StringFlag{Name: "epsilon", Destination: &e},
			&cli.StringFlag{Name: "old", Usage: "has no effect"}, &cli.StringFlag{Name: "secret", Hidden: true},
		}, Commands: []*cli.Command{{Name: "go", Action: func(_ context.Context, c *cli.Command) error {
			fmt.Println(c.String("a"), d)
			return nil
		}}}}
		_ = app.Run(context.Background(), os.Args)`,
		Finds: []string{`OP104 --beta of "app"`, `OP104 --epsilon of "app"`},
	}})
}

func TestUnreadArguments(t *testing.T) {
	search := func(body string) string {
		return `s := server.NewMCPServer("demo", "1")
		s.AddTool(mcp.NewTool("search", mcp.WithString("words"), mcp.WithNumber("limit")), func(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			` + body + `
			return mcp.NewToolResultText("done"), nil
		})`
	}
	const decls = `type input struct { Words string 'json:"words"'; Limit int 'json:"limit"' }
		func decode[T any](req mcp.CallToolRequest) (T, error) { var in T; err := req.BindArguments(&in); return in, err }
		func find(in *input) { fmt.Println(in.Words) }`
	unread := []string{`OP105 tool "search" declares the argument "limit"`}
	adaptertest.Run(t, library.MCPGo, []adaptertest.Spec{
		{Says: "no getter names it", Main: search(`fmt.Println(req.GetString("words", ""))`), Finds: unread},
		{Says: "an app may read it", Main: `tool := mcp.NewTool("show", mcp.WithString("words"), mcp.WithString("title"))
			tool.Meta = &mcp.Meta{AdditionalFields: map[string]any{"ui": "ui://show"}}
			server.NewMCPServer("demo", "1").AddTool(tool, func(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return mcp.NewToolResultText(req.GetString("words", "")), nil
			})`},
		{Says: "the model's reason for a call is for whoever approves it",
			Main: strings.Replace(search(`fmt.Println(req.GetString("words", ""))`), `"limit"`, `"limit", mcp.Description("Say why this tool is called.")`, 1)},
		{Says: "arguments that are logged are read", Main: search(`fmt.Println(req.GetString("words", ""), req.GetArguments())`)},
		{Says: "a decoded struct is followed out of a helper", Decls: decls, Main: search(`in, _ := decode[input](req); find(&in)`), Finds: unread},
		{Says: "one that is printed is read", Decls: decls, Main: search(`in, _ := decode[input](req); find(&in); fmt.Println(in)`)},
		{Says: "an argument of several tools that none reads is a middleware's", Main: search(`fmt.Println(req.GetString("words", ""))`) + `
			s.AddTool(mcp.NewTool("list", mcp.WithNumber("limit")), nil)`},
	}, library.MCPGoServer)
}

func TestUnreadKeys(t *testing.T) {
	const main = `cmd := &cobra.Command{Use: "app", PreRun: func(cmd *cobra.Command, _ []string) { _ = viper.BindPFlags(cmd.Flags()) }, Run: func(*cobra.Command, []string) { work() }}
		cmd.Flags().String("zone", "", "")
		cmd.Flags().String("wait", "", "")
		_ = cmd.Execute()`
	work := func(more string) string { return `func work() { fmt.Println(viper.GetString("zone"), ` + more + `) }` }
	adaptertest.Run(t, library.Cobra, []adaptertest.Spec{
		{Says: "a hook binds a flag whose key nothing asks for", Main: main, Decls: work("1"), Finds: []string{`OP104 --wait of "app" is bound to the key "wait"`}},
		{Says: "any code may ask for it", Main: main, Decls: work(`func() any { return viper.Get("WAIT") }`)},
		{Says: "or for all keys", Main: main, Decls: work(`viper.AllSettings()`)},
	}, library.Viper)
}

func TestUnreadBesideCallbacks(t *testing.T) {
	serve := func(handler string) string {
		return `root = &cobra.Command{Use: "app", Run: func(cmd *cobra.Command, _ []string) {
			fmt.Println(cmd.Flags().GetString("zone"))
			server.NewMCPServer("demo", "1").AddResource(mcp.NewResource("app://a", "a"), func(_ context.Context, r mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
				fmt.Println(r.Params.URI); ` + handler + `
				return nil, nil
			})
		}}
		root.Flags().String("zone", "", "")
		root.Flags().String("wait", "", "")
		_ = root.Execute()`
	}
	const decls = "var root *cobra.Command"
	adaptertest.Run(t, library.Cobra, []adaptertest.Spec{
		{Says: "a handler that is not evaluated, and has no way to a flag, reads none", Decls: decls, Main: serve(""), Finds: []string{`OP104 --wait of "app"`}},
		{Says: "one that holds the command may", Decls: decls, Main: serve(`fmt.Println(cmd.Flags().GetString("wait"))`)},
		{Says: "or one that finds it in a variable", Decls: decls, Main: serve(`fmt.Println(root.Flags().GetString("wait"))`)},
	}, library.MCPGo, library.MCPGoServer)
}
