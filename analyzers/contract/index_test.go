package contract_test

import (
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
)

const (
	helpers = `var log2 interface{ Fatal(string) }
	var check func([]string)
	func usage() { fmt.Println("usage") }
	func die() { log2.Fatal("usage") }
	`
	programNeeds = "OP212 the program needs "
	appNeeds     = `OP212 "app" needs `
)

// indexCases turns rows of what is said, some code and the start of its finding into specs.
func indexCases(wrap func(code string) string, decls string, rows ...[3]string) (specs []adaptertest.Spec) {
	for _, row := range rows {
		spec := adaptertest.Spec{Says: row[0], Decls: helpers + decls, Main: wrap(row[1])}
		if row[2] != "" {
			spec.Finds = []string{row[2]}
		}
		specs = append(specs, spec)
	}
	return specs
}

func TestIndexOfASet(t *testing.T) {
	adaptertest.Run(t, library.Flag, indexCases(func(code string) string { return `fmt.Println(flag.Bool("v", false, "")); ` + code }, "",
		[3]string{"nothing checks the words", `flag.Parse(); fmt.Println(flag.Args()[0])`, programNeeds + "1 argument here, but accepts none"},
		[3]string{"NArg is their number", `flag.Parse(); if flag.NArg() > 0 { fmt.Println(flag.Args()[1]) }`, programNeeds + "2"},
		[3]string{"and so a check", `flag.Parse(); if flag.NArg() != 2 { os.Exit(2) }; fmt.Println(flag.Args()[1])`, ""},
		[3]string{"a check may forget to leave", `flag.Parse(); if flag.NArg() < 1 { usage() }; fmt.Println(flag.Args()[0])`, programNeeds + "1"},
		[3]string{"unknown code in a check may exit", `flag.Parse(); if flag.NArg() < 1 { die() }; fmt.Println(flag.Args()[0])`, ""},
		[3]string{"a word that is there tells their number", `flag.Parse(); if flag.Arg(0) == "run" { fmt.Println(flag.Args()[1:]) }`, ""},
		[3]string{"so does one of os.Args", `flag.Parse(); if os.Args[1] == "run" { fmt.Println(flag.Args()[0]) }`, ""},
		[3]string{"but not their number, which flags make up", `if len(os.Args) < 2 { os.Exit(2) }; flag.Parse(); fmt.Println(flag.Args()[0])`, programNeeds + "1"},
		[3]string{"the program may add a word", `os.Args = append(os.Args, "."); flag.Parse(); fmt.Println(flag.Args()[0])`, ""},
		[3]string{"a set of its own has them too", `set := flag.NewFlagSet("app", 0); fmt.Println(set.Bool("v", false, "")); set.Parse(os.Args[1:]); fmt.Println(set.Args()[0])`, programNeeds + "1"},
		[3]string{"unless they are not the user's", `set := flag.NewFlagSet("app", 0); fmt.Println(set.Bool("v", false, "")); set.Parse([]string{"a"}); fmt.Println(set.Args()[0])`, ""},
	))
}

func TestIndexInUrfave(t *testing.T) {
	adaptertest.Run(t, library.UrfaveV3, indexCases(func(code string) string {
		return `app := &cli.Command{Name: "app"}
		act := func(f func(c *cli.Command)) { app.Action = func(_ context.Context, c *cli.Command) error { f(c); return nil } }
		` + code + `
		_ = app.Run(context.Background(), os.Args)`
	}, "",
		[3]string{"nothing checks the words", `act(func(c *cli.Command) { fmt.Println(c.Args().Slice()[0]) })`, appNeeds + "1"},
		[3]string{"Present vouches for one", `act(func(c *cli.Command) { if c.Args().Present() { fmt.Println(c.Args().Slice()[1]) } })`, appNeeds + "2"},
		[3]string{"NArg and Len are checks", `act(func(c *cli.Command) { if c.NArg() == 1 || c.Args().Len() == 2 { fmt.Println(c.Args().Slice()[0]) } })`, ""},
		[3]string{"so may First be", `act(func(c *cli.Command) { if c.Args().First() != "" { fmt.Println(c.Args().Slice()[0]) } })`, ""},
		[3]string{"the library's help may exit", `act(func(c *cli.Command) { if c.NArg() == 0 { cli.ShowSubcommandHelpAndExit(c, 1) }; fmt.Println(c.Args().Slice()[0]) })`, ""},
		[3]string{"unknown code may check", `act(func(c *cli.Command) { check(c.Args().Slice()); fmt.Println(c.Args().Slice()[0]) })`, ""},
		[3]string{"so may Before", `act(func(c *cli.Command) { fmt.Println(c.Args().Slice()[0]) })
			app.Before = func(ctx context.Context, c *cli.Command) (context.Context, error) { if c.NArg() == 0 { return ctx, errors.New("none") }; return ctx, nil }`, ""},
	))
	adaptertest.Run(t, library.UrfaveV1, indexCases(func(code string) string {
		return `_ = (&cli.App{Name: "app", Action: func(c *cli.Context) error { ` + code + `; return nil }}).Run(os.Args)`
	}, "",
		[3]string{"in v1 the words are a slice", `if len(c.Args()) > 0 { fmt.Println(c.Args()[1]) }`, appNeeds + "2"},
		[3]string{"with methods", `if c.Args().Get(1) != "" { fmt.Println(c.Args()[1]) }`, ""},
	))
}

func TestIndexInOtherLibraries(t *testing.T) {
	adaptertest.Run(t, library.FFCLI, indexCases(func(code string) string {
		return `set := flag.NewFlagSet("app", 0)
		_ = (&ffcli.Command{Name: "app", FlagSet: set, Exec: func(_ context.Context, args []string) error { ` + code + `; return nil }}).ParseAndRun(context.Background(), os.Args[1:])`
	}, "",
		[3]string{"Exec gets any number of words", `fmt.Println(args[0])`, appNeeds + "1"},
		[3]string{"of which its set knows", `if set.NArg() > 0 { fmt.Println(args[0]) }`, ""},
	), library.Flag)
	adaptertest.Run(t, library.GoFlags, indexCases(func(code string) string { return code }, `type get struct{}
		func (*get) Execute(args []string) error { fmt.Println(args[0]); return nil }
		var plain struct{ V bool 'short:"v"' }
		var tree struct{ Get get 'command:"get"' }`,
		[3]string{"Parse returns the words", `rest, _ := flags.Parse(&plain); fmt.Println(plain.V, rest[0])`, programNeeds + "1"},
		[3]string{"Execute gets them", `flags.Parse(&tree)`, `OP212 "app get" needs 1`},
		[3]string{"from a handler, which may check", `p := flags.NewParser(&tree, 0); p.CommandHandler = func(c flags.Commander, args []string) error { check(args); return c.Execute(args) }; p.Parse()`, ""},
	))
	adaptertest.Run(t, library.HashiCorp, indexCases(func(code string) string {
		return `c := cli.NewCLI("app", "")
		c.Args = os.Args[1:]
		c.Commands = map[string]cli.CommandFactory{"get": func() (cli.Command, error) { return command(func(args []string) {
			set := flag.NewFlagSet("get", 0); fmt.Println(set.Bool("v", false, "")); set.Parse(args); ` + code + ` }), nil }}
		c.Run()`
	}, `type command func([]string)
		func (c command) Run(args []string) int { c(args); return 0 }
		func (command) Help() string { return "" }
		func (command) Synopsis() string { return "" }`,
		[3]string{"Run's set leaves any number of words", `fmt.Println(set.Args()[0])`, `OP212 "app get" needs 1`},
		[3]string{"and counts them", `if set.NArg() == 1 { fmt.Println(set.Args()[0], args[0]) }`, ""},
	), library.Flag)
}
