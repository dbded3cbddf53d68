package kingpin_test

import (
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/model"
)

func TestKingpin(t *testing.T) {
	adaptertest.Run(t, library.Kingpin, []adaptertest.Spec{{
		Says: "a chain of calls gives a flag its spellings, type and standing, and a bool has a negation",
		Main: `app := kingpin.New(os.Args[0], "")
	app.Version("1")
	app.Flag("level", "").Short(0x6c).Default("info").Envar("LEVEL").Enum("info", "debug")
	run := app.Command("run", "").Alias("r")
	run.Flag("wait", "").Hidden().Default("5s").DurationVar(new(time.Duration))
	run.Flag("tty", "").Bool()
	run.Flag("label", "").Required().Strings()
	run.Arg("image", "").Required().String()
	run.Arg("words", "").Strings()
	kingpin.MustParse(app.Parse(os.Args[1:]))`,
		Shows: `command app
	--level, -l string persistent, default "info", one of info|debug, $LEVEL
	--version bool built in
	command app run (also r)
	arguments: 1 or more
	<image> string required
	<words> stringSlice
	--label stringSlice required, persistent
	--tty, --no-tty bool persistent
	--wait duration persistent, hidden, default "5s"`,
	}, {
		Says: "a list of bools takes a value, unlike a bool",
		Main: `fmt.Println(kingpin.Flag("quick", "").BoolList(), kingpin.Parse())`,
		Check: func(t *testing.T, m *model.Model) {
			if quick := m.Commands[0].Persistent.Named("quick")[0]; !quick.Implied.Is("") {
				t.Errorf("--quick implies %+v", quick.Implied)
			}
		},
	}, {
		Says: "the package's functions act on CommandLine, and DefaultEnvars names a variable for each flag",
		Decls: `var port = kingpin.Flag("web.port", "").Default("80").Int()
	var key = kingpin.Flag("key", "").NoEnvar().String()`,
		Main: `kingpin.CommandLine.DefaultEnvars()
	kingpin.Parse()
	fmt.Println(*port, *key)`,
		Shows: `command app
	arguments: none
	--key string persistent
	--web.port int persistent, default 80, $APP_WEB_PORT`,
	}, {
		Says: "a flag may be called as another's negation",
		Main: `fmt.Println(kingpin.Flag("cache", "").Bool(), kingpin.Command("get", "").Flag("no-cache", "").Bool())
	kingpin.Parse()`,
	}, {
		Says: "a command may repeat no name or shorthand from above, the library's own included",
		Main: `kingpin.HelpFlag.Short(0x68)
	fmt.Println(kingpin.Flag("debug", "").Bool())
	get := kingpin.Command("get", "")
	fmt.Println(get.Flag("debug", "").Bool())
	fmt.Println(get.Flag("host", "").Short(0x68).String())
	kingpin.Command("get", "")
	kingpin.Parse()`,
		Finds: []string{"OP301 --debug", "OP303 -h", `OP308 "get"`},
	}, {
		Says: "methods are found through the program's own interfaces, and commands by their names",
		Decls: `type flagger interface{ Flag(name, help string) *kingpin.FlagClause }
	func addOutput(to flagger) *string { return to.Flag("output", "").String() }`,
		Main: `app := kingpin.New("app", "")
	app.Command("list", "")
	fmt.Println(addOutput(app.GetCommand("list")))
	app.Parse(os.Args[1:])`,
		Shows: `command app
	command app list
	arguments: none
	--output string persistent`,
	}, {
		Says: "what is set on only some paths is not known",
		Main: `name := kingpin.Flag("name", "")
	if os.Getenv("STRICT") != "" {
		name.Required().Hidden()
	}
	fmt.Println(name.String())
	kingpin.Parse()`,
		Shows: `command app
	arguments: none
	--name string persistent, hidden?`,
	}})
}
