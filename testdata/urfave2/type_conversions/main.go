// v2 converts a single value through its text, so only the last two reads always give zero.
package main

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"
)

func main() {
	app := &cli.App{
		Name:  "app",
		Flags: []cli.Flag{&cli.Int64Flag{Name: "limit"}, &cli.DurationFlag{Name: "wait"}, &cli.StringFlag{Name: "tag"}},
		Action: func(c *cli.Context) error {
			fmt.Println(c.Int("limit"), c.String("limit"), c.Float64("limit"), c.Path("tag"))
			fmt.Println(c.Int("wait"))        // want `OP307 --wait is of type duration`
			fmt.Println(c.StringSlice("tag")) // want `OP307 --tag is of type string`
			return nil
		},
	}
	fmt.Println(app.Run(os.Args))
}
