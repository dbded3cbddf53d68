// Run fails for every command line, even one that names another command, because "push" has --remote twice.
package main

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v3"
)

func commonFlags() []cli.Flag {
	return []cli.Flag{&cli.StringFlag{Name: "remote"}, &cli.BoolFlag{Name: "quiet"}}
}

func main() {
	app := &cli.Command{Name: "app", Commands: []*cli.Command{
		{Name: "status"},
		{Name: "push", Flags: append(commonFlags(),
			&cli.StringFlag{Name: "remote", Value: "origin"}, // want `OP301 --remote of "app push" is already defined`
		)},
	}}
	fmt.Println(app.Run(context.Background(), []string{"app", "status"}))
}
