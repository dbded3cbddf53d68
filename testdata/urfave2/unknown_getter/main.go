// A command reads its own flags and those of the app, but the app's Before hook cannot see a command's.
package main

import (
	"fmt"
	"os"
	"sort"

	"github.com/urfave/cli/v2"
)

var retries = &cli.IntFlag{Name: "retries", Aliases: []string{"r"}}

func fetch(c *cli.Context) error {
	fmt.Println(c.String("proxy"), c.Int("r"), c.Int(retries.Name), retries.Get(c))
	if _, ok := c.Value("proxy").(string); !ok {
		return nil
	}
	fmt.Println(c.IsSet("retry")) // want `OP306 --retry is not a flag of "unknown_getter fetch"`
	return nil
}

func main() {
	app := cli.NewApp()
	app.Flags = []cli.Flag{&cli.StringFlag{Name: "proxy"}}
	app.Before = func(c *cli.Context) error {
		fmt.Println(c.Bool("insecure")) // want `OP306 --insecure is not a flag of "unknown_getter"`
		return nil
	}
	app.Commands = append(app.Commands, &cli.Command{Name: "fetch", Flags: []cli.Flag{retries, &cli.BoolFlag{Name: "insecure"}}, Action: fetch})
	sort.Sort(cli.FlagsByName(app.Flags))
	fmt.Println(app.Run(os.Args))
}
