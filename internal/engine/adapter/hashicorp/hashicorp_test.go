package hashicorp_test

import (
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
)

const command = `type command struct{ run func([]string) int }
	func (*command) Help() string { return "" }
	func (*command) Synopsis() string { return "" }
	func (c *command) Run(args []string) int { return c.run(args) }
	func factory(run func([]string) int) cli.CommandFactory {
		return func() (cli.Command, error) { return &command{run}, nil }
	}`

func TestCLI(t *testing.T) {
	adaptertest.Run(t, library.HashiCorp, []adaptertest.Spec{{
		Says:  "keys are paths, missing parents are made up, and a command has the flags that its Run parses",
		Decls: command,
		Main: `c := cli.NewCLI("tool", "1")
	c.Args, c.HiddenCommands = os.Args[1:], []string{"debug"}
	c.Commands = map[string]cli.CommandFactory{
		"debug": factory(func([]string) int { return 0 }),
		"state list": factory(func(args []string) int {
			set := flag.NewFlagSet("list", flag.ContinueOnError)
			id := set.String("id", "", "")
			set.Parse(args)
			return len(*id)
		}),
	}
	c.Run()`,
		Shows: `command tool
	-version, -v bool built in
	command tool debug (hidden)
	command tool state
	command tool state list
	-id string`,
	}, {
		Says:  "a fault in a command's set is reported once",
		Decls: command,
		Main: `(&cli.CLI{Commands: map[string]cli.CommandFactory{"plan": factory(func(args []string) int {
		set := flag.NewFlagSet("plan", flag.ContinueOnError)
		a := set.Int("n", 0, "")
		b := set.Int("n", 0, "")
		set.Parse(args)
		return *a + *b
	})}}).Run()`,
		Finds: []string{`OP301 -n of "app plan"`},
	}, {
		Says:  "a command whose Run is not known may have any flags",
		Decls: `var plugins = make(chan cli.CommandFactory)`,
		Main:  `(&cli.CLI{Commands: map[string]cli.CommandFactory{"plugin": <-plugins}}).Run()`,
		Shows: `command app
	command app plugin
	unresolved: it may have more flags: its code was not seen to parse them`,
	}}, library.Flag)
}
