package ff_test

import (
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
)

func TestFFCLI(t *testing.T) {
	adaptertest.Run(t, library.FFCLI, []adaptertest.Spec{{
		Says: "a command has the flags of its set, and the variables that its options name",
		Main: `set := flag.NewFlagSet("any", flag.ExitOnError)
	fmt.Println(set.String("log-level", "info", ""))
	get := &ffcli.Command{Name: "get", FlagSet: set, Options: []ff.Option{ff.WithEnvVarPrefix("app")}}
	(&ffcli.Command{Subcommands: []*ffcli.Command{get, {Name: "put"}}}).ParseAndRun(context.Background(), os.Args[1:])`,
		Shows: `command app
	command app get
	-log-level string default "info", $APP_LOG_LEVEL
	command app put`,
	}, {
		Says:  "names meet whatever their case, and a command in no tree is an orphan",
		Decls: `var lost = &ffcli.Command{Name: "lost"}`,
		Main:  `(&ffcli.Command{Subcommands: []*ffcli.Command{{Name: "get"}, {Name: "Get"}}}).Parse(os.Args[1:])`,
		Finds: []string{`OP103 command "lost"`, `OP308 "Get"`},
	}, {
		Says: "Parse alone takes a set for the program's command line",
		Main: `set := flag.NewFlagSet("tool", flag.ExitOnError)
	debug := set.Bool("debug", false, "")
	ff.Parse(set, os.Args[1:], ff.WithEnvVarNoPrefix())
	fmt.Println(*debug)`,
		Shows: `command tool
	-debug bool $DEBUG`,
	}, {
		Says: "Parse reads the flag that names the configuration file",
		Main: `set := flag.NewFlagSet("tool", flag.ExitOnError)
	debug := set.Bool("debug", false, "")
	set.String("config", "", "")
	set.String("zone", "", "")
	ff.Parse(set, os.Args[1:], ff.WithConfigFileFlag("config"))
	fmt.Println(*debug)`,
		Finds: []string{"OP104 -zone"},
	}}, library.Flag, library.FFV3)
}

func TestV4(t *testing.T) {
	adaptertest.Run(t, library.FFV4, []adaptertest.Spec{{
		Says: "a command takes the flags of its set and of that set's parents",
		Main: `root := ff.NewFlagSet("app")
	root.BoolShort(0x76, "")
	get := ff.NewFlagSet("get").SetParent(root)
	get.StringEnum(0x6f, "output", "", "json", "text")
	get.DurationLong("wait", time.Minute, "")
	(&ff.Command{Name: "app", Flags: root, Subcommands: []*ff.Command{{Name: "get", Flags: get}, {Name: "put"}}}).Parse(os.Args[1:])`,
		Shows: `command app
	-v bool
	command app get
	--output, -o string default "json", one of json|text
	-v bool
	--wait duration default "1m0s"
	command app put`,
	}, {
		Says: "the tags of a struct define flags",
		Decls: `var options struct {
		Port int 'ff:"short: p | long=port, default: 80"'
		Other int
	}`,
		Main: `ff.Parse(ff.NewFlagSetFrom("tool", &options), os.Args[1:], ff.WithEnvVars())`,
		Shows: `command tool
	--port, -p int default 80, $PORT $P`,
	}, {
		Says: "the values of ffval have types, defaults and choices",
		Main: `var o struct{ wait time.Duration; quiet bool; format string; tags []string }
	set := ff.NewFlagSet("tool")
	set.AddFlag(ff.FlagConfig{LongName: "wait", Value: ffval.NewValueDefault(&o.wait, time.Second)})
	set.AddFlag(ff.FlagConfig{LongName: "quiet", Value: &ffval.Bool{Pointer: &o.quiet}})
	set.ValueLong("format", ffval.NewEnum(&o.format, "text", "json"), "")
	set.ValueLong("tag", ffval.NewList(&o.tags), "")
	ff.Parse(set, os.Args[1:])`,
		Shows: `command tool
	--format string default "text", one of text|json
	--quiet bool
	--tag stringSlice
	--wait duration default "1s"`,
	}, {
		Says: "Parse refuses a set that repeats a name of its parent",
		Main: hidesParent, Finds: []string{"OP301 --port"},
	}, {
		Says: "what a later release does with it is not known",
		Main: hidesParent, Version: "v4.0.0-beta.1",
	}}, library.FFVal)
}

const hidesParent = `root := ff.NewFlagSet("app")
	root.IntLong("port", 0, "")
	get := ff.NewFlagSet("get").SetParent(root)
	get.IntLong("port", 0, "")
	ff.Parse(get, os.Args[1:])`
