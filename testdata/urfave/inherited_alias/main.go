// The parent's --config is rejected after "deploy", because one shared alias stops the whole flag from being inherited.
package main

import (
	"context"
	"fmt"
	"io"

	"github.com/urfave/cli/v3"
)

func main() {
	app := &cli.Command{
		Name:   "app",
		Writer: io.Discard,
		Flags:  []cli.Flag{&cli.StringFlag{Name: "config", Aliases: []string{"c"}}},
		Commands: []*cli.Command{{
			Name:  "deploy",
			Flags: []cli.Flag{&cli.StringFlag{Name: "cluster", Aliases: []string{"c"}}}, // want `OP303 -c of "app deploy" is also the shorthand of --config, inherited from "app"`
		}},
	}
	fmt.Println(app.Run(context.Background(), []string{"app", "deploy", "--config", "a.toml"}))
}
