// v2 defines --help and --version whatever the program has, so Run panics.
package main

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"
)

func main() {
	app := &cli.App{
		Name: "app", Version: "1.0",
		Flags: []cli.Flag{&cli.BoolFlag{Name: "verbose", Aliases: []string{"v"}}}, // want `OP304 -v of --verbose is also the shorthand of the --version that urfave/cli adds`
		Commands: []*cli.Command{
			{Name: "dial", Flags: []cli.Flag{&cli.StringFlag{Name: "host", Aliases: []string{"h"}}}}, // want `OP304 -h of --host is also the shorthand of the --help that urfave/cli adds`
			{Name: "list", Flags: []cli.Flag{&cli.BoolFlag{Name: "human", Aliases: []string{"h", "v"}}}, HideHelp: true},
		},
	}
	fmt.Println(app.Run(os.Args))
}
