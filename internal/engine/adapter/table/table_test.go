package table_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/model"
)

const (
	framework = `type command interface { Define(*flag.FlagSet); Run(*flag.FlagSet) }
	var commands = map[string]command{}
	func register(name string, c command) { commands[name] = c }
	type get struct{ zone string }
	func (c *get) Define(set *flag.FlagSet) { set.StringVar(&c.zone, "zone", "", "") }
	func (c *get) Run(set *flag.FlagSet) { fmt.Println(c.zone, set.Args()) }
	type put struct{ force bool }
	func (c *put) Define(set *flag.FlagSet) { set.BoolVar(&c.force, "force", false, "") }
	func (c *put) Run(set *flag.FlagSet) { fmt.Println(c.force, set.Args()[0]) }
	`
	dispatches = `name, ok := map[string]string{"fetch": "get"}[os.Args[1]]
	if !ok { name = os.Args[1] }
	c, ok := commands[name]
	if !ok { os.Exit(2) }
	set := flag.NewFlagSet(name, flag.ExitOnError)
	fmt.Println(set.Bool("debug", false, ""))
	c.Define(set)
	set.Parse(os.Args[2:])
	c.Run(set)`
	unsure = "unresolved: it may have more commands: the program chooses among them by itself, and may know others than those of its table"
)

func TestTable(t *testing.T) {
	var many strings.Builder
	for i := range 2 * limit.Alternatives.Value {
		fmt.Fprintf(&many, "register(\"get%d\", new(get))\n", i)
	}
	adaptertest.Run(t, library.Flag, []adaptertest.Spec{{
		Says:  "each row is a command, with the flags of the set that the function goes on to parse",
		Decls: framework + `func init() { register("get", new(get)); register("put", new(put)) }`, Main: dispatches,
		Shows: `command app
	` + unsure + `
	command app get (also fetch)
	-debug bool
	-zone string
	command app put
	-debug bool
	-force bool`,
		Finds: []string{`OP212 "app put" needs 1 argument`},
	}, {
		Says:  "a table may have more rows than a value may have alternatives",
		Decls: framework + "func init() {\n" + many.String() + "}", Main: dispatches,
		Check: func(t *testing.T, m *model.Model) {
			for _, c := range m.Commands[1:] {
				if len(c.Local.Entries) != 2 || len(c.Local.Open) > 0 {
					t.Errorf("%s has %d flags, and perhaps more: %v", c.Path(), len(c.Local.Entries), c.Local.Open)
				}
			}
			if got, want := len(m.Commands), 1+2*limit.Alternatives.Value; got != want {
				t.Errorf("%d commands, want %d", got, want)
			}
		},
	}, {
		Says: "the flags before the word are the program's own, and a row may be a function",
		Decls: `func serve(args []string) { set := flag.NewFlagSet("", 0); fmt.Println(set.Int("port", 0, "")); set.Parse(args) }
		func version([]string) { fmt.Println(1) }`,
		Main: `fmt.Println(flag.Bool("v", false, ""))
		flag.Parse()
		if run, ok := map[string]func([]string){"serve": serve, "version": version}[flag.Arg(0)]; ok { run(flag.Args()[1:]) }`,
		Shows: `command app
	-v bool
	` + unsure + `
	command app serve
	-port int
	command app version
	unresolved: it may have more flags: its code was not seen to parse them`,
	}, {
		Says: "a map of plain data is no table",
		Main: `level := map[string]int{"low": 1, "high": 2}[os.Args[1]]; fmt.Println(level)`,
		Check: func(t *testing.T, m *model.Model) {
			if len(m.Commands) > 0 {
				t.Errorf("%d commands", len(m.Commands))
			}
		},
	}})
}
