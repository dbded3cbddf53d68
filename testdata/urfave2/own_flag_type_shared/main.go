// "app dump --dir x" prints nothing: it reads --directory. Both commands list one flag of the program's own type.
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"
)

type dirFlag struct{ name string }

func (f *dirFlag) String() string  { return "--" + f.name }
func (f *dirFlag) Names() []string { return []string{f.name} }
func (f *dirFlag) IsSet() bool     { return false }

func (f *dirFlag) Apply(set *flag.FlagSet) error {
	set.String(f.name, "", "")
	return nil
}

func main() {
	dir := &dirFlag{name: "dir"}
	app := &cli.App{Name: "app", Commands: []*cli.Command{
		{Name: "load", Flags: []cli.Flag{dir}},
		{Name: "dump", Flags: []cli.Flag{dir}, Action: func(c *cli.Context) error {
			fmt.Print(c.String("directory")) // want `OP306 --directory is not a flag of "app dump"`
			return nil
		}},
	}}
	_ = app.Run(os.Args)
}
