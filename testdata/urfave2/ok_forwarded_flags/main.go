// Runs normally: "mirror" goes through the flags of "copy" to hand on those that it has too.
package main

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"
)

var copyCommand = &cli.Command{Name: "copy", Flags: []cli.Flag{&cli.BoolFlag{Name: "force"}, &cli.BoolFlag{Name: "flatten"}}}

func mirror(c *cli.Context) error {
	for _, flag := range copyCommand.Flags {
		if name := flag.Names()[0]; c.IsSet(name) {
			fmt.Println(name, c.Value(name))
		}
	}
	return nil
}

func main() {
	app := &cli.App{Name: "app", Commands: []*cli.Command{
		copyCommand,
		{Name: "mirror", Flags: []cli.Flag{&cli.BoolFlag{Name: "force"}}, Action: mirror},
	}}
	fmt.Println(app.Run(os.Args))
}
