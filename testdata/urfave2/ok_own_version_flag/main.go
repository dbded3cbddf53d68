// Runs normally: the program replaces the version flag, and in v2 a command may reuse the app's shorthands.
package main

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"
)

func main() {
	cli.VersionFlag = &cli.BoolFlag{Name: "print-version"}
	app := &cli.App{
		Name: "app", Version: "1.0",
		Flags: []cli.Flag{&cli.BoolFlag{Name: "verbose", Aliases: []string{"v"}}},
		Commands: []*cli.Command{{
			Name:  "mount",
			Flags: []cli.Flag{&cli.StringFlag{Name: "volume", Aliases: []string{"v"}}},
			Action: func(c *cli.Context) error {
				fmt.Println(c.Bool("print-version"), c.Bool("help"), c.String("v"))
				return nil
			},
		}},
	}
	fmt.Println(app.Run(os.Args))
}
