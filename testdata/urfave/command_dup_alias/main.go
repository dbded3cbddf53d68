// Typing "s" runs "start" without complaint, because the first sibling with that alias wins.
package main

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v3"
)

func announce(_ context.Context, cmd *cli.Command) error {
	fmt.Println(cmd.Name)
	return nil
}

func main() {
	app := &cli.Command{Name: "app", Commands: []*cli.Command{
		{Name: "start", Aliases: []string{"s"}, Action: announce},
		{Name: "stop", Aliases: []string{"s"}, Action: announce}, // want `OP308 "s" of "app stop" is already an alias of "start"`
	}}
	fmt.Println(app.Run(context.Background(), []string{"app", "s"}))
}
