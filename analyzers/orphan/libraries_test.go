package orphan_test

import (
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
)

func TestUnreadInKong(t *testing.T) {
	grammar := func(methods string) string {
		return `type grammar struct { Debug bool; Get get 'cmd:""'; Put *put 'cmd:""' }
		type get struct { shared; Wait bool }
		type put struct { shared }
		type shared struct { Zone string }
		var cli grammar
		func (p *put) Run(g *grammar) error { fmt.Println(p.Zone, g.Debug); return nil }
		` + methods
	}
	const main, readsZone = `_ = kong.Parse(&cli).Run()`, `func (c *get) Run() error { fmt.Println(c.Zone); return nil }` + "\n"
	adaptertest.Run(t, library.Kong, []adaptertest.Spec{
		{Says: "a field is followed from the Run methods, which get the structs above theirs", Decls: grammar(readsZone), Main: main, Finds: []string{`OP104 --wait of "app get"`}},
		{Says: "an embedded struct is read for each command apart", Decls: grammar(`func (c get) Run() error { fmt.Println(c.Wait); return nil }`), Main: main, Finds: []string{`OP104 "app get" shares --zone`}},
		{Says: "a hook may read it", Decls: grammar(readsZone + `func (c *get) Validate() error { fmt.Println(c.Wait); return nil }`), Main: main},
		{Says: "or one of a command above", Decls: grammar(readsZone + `func (g *grammar) AfterApply() error { fmt.Println(g.Get.Wait); return nil }`), Main: main},
		{Says: "or a provider", Decls: grammar(readsZone + `func (c *get) ProvideWait() bool { return c.Wait }`), Main: main},
		{Says: "or main", Decls: grammar(readsZone), Main: main + "\nfmt.Println(cli.Get.Wait)"},
		{Says: "what is bound counts as read", Decls: grammar(readsZone), Main: `_ = kong.Parse(&cli, kong.Bind(&cli.Get)).Run()`},
		{Says: "a hook that is an option may be handed any struct", Decls: grammar(readsZone),
			Main: `_ = kong.Parse(&cli, kong.WithAfterApply(func(g *grammar) error { fmt.Println(g.Get.Wait); return nil })).Run()`},
		{Says: "the context knows which flags were given", Main: main,
			Decls: grammar(`func (c *get) Run(k *kong.Context) error { for _, step := range k.Path { fmt.Println(c.Zone, step.Flag != nil) }; return nil }`)},
		{Says: "a second parser that only shows the help reads nothing",
			Decls: `type grammar struct{ A bool; Get get 'cmd:""' }; type get struct{ B bool }; func (c *get) Run() error { fmt.Println(c.B); return nil }`,
			Main: `if len(os.Args) == 1 { p, _ := kong.New(new(grammar)); _, _ = p.Parse([]string{"--help"}); return }
			cli := new(grammar); p, _ := kong.New(cli); k, _ := p.Parse(os.Args[1:]); fmt.Println(cli.A); _ = k.Run(cli)`},
		{Says: "nor does a flag with one choice", Main: `var cli struct{ Format string 'enum:"json" required:""'; A bool }; kong.Parse(&cli); fmt.Println(cli.A)`},
		{Says: "a type with code of its own needs no reader", Main: `var cli struct{ V kong.VersionFlag; A, B bool }; kong.Parse(&cli); fmt.Println(cli.A)`, Finds: []string{"OP104 --b"}},
	})
}

func TestUnreadInKingpin(t *testing.T) {
	tree := func(more string) string {
		return `o, app := new(options), kingpin.New("app", "")
		get := app.Command("get", "").Action(o.get)
		get.Flag("a", "").StringVar(&o.A)
		b := get.Flag("b", "")
		b.StringVar(&o.B)
		` + more + `
		kingpin.MustParse(app.Parse(os.Args[1:]))`
	}
	const decls = `type options struct{ A, B string }
		func (o *options) get(*kingpin.ParseContext) error { fmt.Println(o.A); return nil }
		func (o *options) all(*kingpin.ParseContext) error { fmt.Println(o); return nil }`
	unreadB := []string{`OP104 --b of "app get"`}
	adaptertest.Run(t, library.Kingpin, []adaptertest.Spec{
		{Says: "a variable is followed from the actions", Decls: decls, Main: tree(""), Finds: unreadB},
		{Says: "not from those of another command", Decls: decls, Main: tree(`app.Command("put", "").Action(o.all)`), Finds: unreadB},
		{Says: "but from those above", Decls: decls, Main: tree(`app.PreAction(o.all)`)},
		{Says: "a command that other code adds cannot reach it", Decls: decls + "\nvar plugins func(*kingpin.CmdClause)", Main: tree(`plugins(get)`), Finds: unreadB},
		{Says: "a flag with an action needs no reader", Decls: decls, Main: tree(`b.Action(o.get)`)},
		{Says: "the context holds all that was given", Decls: decls, Main: tree(`get.Action(func(c *kingpin.ParseContext) error { fmt.Println(len(c.Elements)); return nil })`)},
		{Says: "package-level variables are read where they are used", Decls: `var a, b = kingpin.Flag("a", "").Bool(), kingpin.Flag("b", "").Bool()`,
			Main: `kingpin.Parse(); fmt.Println(*a)`, Finds: []string{`OP104 --b of "app"`}},
	})
}

func TestUnreadInGoFlags(t *testing.T) {
	const decls = `var options struct { Debug bool 'long:"debug"'; Help func() 'long:"about"'; Get get 'command:"get"' }
		type get struct { A string 'long:"a"'; B string 'long:"b"' }
		func (g *get) Execute([]string) error { fmt.Println(g.A, options.Debug); return nil }`
	adaptertest.Run(t, library.GoFlags, []adaptertest.Spec{
		{Says: "a field is followed from Execute", Decls: decls, Main: `flags.Parse(&options)`, Finds: []string{`OP104 --b of "app get"`}},
		{Says: "a handler gets the struct", Decls: decls,
			Main: `p := flags.NewParser(&options, 0); p.CommandHandler = func(c flags.Commander, _ []string) error { fmt.Println(c); return nil }; p.Parse()`},
		{Says: "an option may be looked up", Decls: decls, Main: `p := flags.NewParser(&options, 0); p.Parse(); fmt.Println(p.Active.FindOptionByLongName("b").IsSet())`},
	})
}

func TestUnreadInFF(t *testing.T) {
	tree := func(reads string) string {
		return `var zone, wait string
		top, own := flag.NewFlagSet("app", 0), flag.NewFlagSet("get", 0)
		top.StringVar(&zone, "zone", "", "")
		own.StringVar(&wait, "wait", "", "")
		get := &ffcli.Command{Name: "get", FlagSet: own, Exec: func(context.Context, []string) error { fmt.Println(` + reads + `); return nil }}
		_ = (&ffcli.Command{Name: "app", FlagSet: top, Subcommands: []*ffcli.Command{get}}).ParseAndRun(context.Background(), os.Args[1:])`
	}
	adaptertest.Run(t, library.FFCLI, []adaptertest.Spec{
		{Says: "a command reads the flags above it too", Main: tree("zone"), Finds: []string{`OP104 -wait of "app get"`}},
		{Says: "and by name", Main: tree(`zone, own.Lookup("wait").Value`)},
	}, library.Flag)
	v4 := func(reads string) string {
		return `var zone, wait, key string
		top := ff.NewFlagSet("app")
		top.StringVar(&zone, 0, "zone", "", "")
		top.StringVar(&key, 0, "key", "", "")
		own := ff.NewFlagSet("get").SetParent(top)
		own.StringVar(&wait, 0, "wait", "", "")
		get := &ff.Command{Name: "get", Flags: own, Exec: func(context.Context, []string) error { fmt.Println(` + reads + `); return nil }}
		put := &ff.Command{Name: "put", Flags: ff.NewFlagSet("put").SetParent(top), Exec: func(_ context.Context, args []string) error { return os.Remove(strings.Join(args, "")) }}
		_ = (&ff.Command{Name: "app", Flags: top, Subcommands: []*ff.Command{get, put}}).ParseAndRun(context.Background(), os.Args[1:])`
	}
	adaptertest.Run(t, library.FFV4, []adaptertest.Spec{
		{Says: "a parent's flag is read if any command reads it", Main: v4("zone"), Finds: []string{`OP104 --key of "app"`, `OP104 --wait of "app get"`}},
		{Says: "a flag may be looked up", Main: v4(`zone, own.WalkFlags(func(f ff.Flag) error { return errors.New(f.GetValue()) })`)},
		{Says: "a set may be parsed alone", Decls: `var o struct{ A bool 'ff:"long=a"'; B bool 'ff:"long=b"' }`,
			Main: `ff.Parse(ff.NewFlagSetFrom("app", &o), os.Args[1:]); fmt.Println(o.A)`, Finds: []string{"OP104 --b is never read"}},
	})
}

func TestUnreadInHashiCorp(t *testing.T) {
	const decls = `type command struct{ zone, wait string; reads bool }
		func (*command) Help() string { return "" }
		func (*command) Synopsis() string { return "" }
		func (c *command) parse(args []string) {
			set := flag.NewFlagSet("", 0)
			set.StringVar(&c.zone, "zone", "", "")
			set.StringVar(&c.wait, "wait", "", "")
			set.Parse(args)
		}
		type get struct{ *command }
		func (c get) Run(args []string) int { c.parse(args); return len(c.zone) }
		type put struct{ *command }
		func (c put) Run(args []string) int { c.parse(args); return 0 }`
	adaptertest.Run(t, library.HashiCorp, []adaptertest.Spec{{
		Says: "what Run does after it has parsed counts, although a later command sets the same variable", Decls: decls,
		Main: `shared := new(command)
		(&cli.CLI{Name: "app", Args: os.Args[1:], Commands: map[string]cli.CommandFactory{
			"get": func() (cli.Command, error) { return get{shared}, nil },
			"put": func() (cli.Command, error) { return put{shared}, nil },
		}}).Run()`,
		Finds: []string{`OP104 -wait of "app get"`, `OP104 "app put" shares -zone`},
	}}, library.Flag)
}
