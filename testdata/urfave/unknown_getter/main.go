// The getter returns false without complaint because it spells the name with an underscore.
package main

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v3"
)

func apply(_ context.Context, cmd *cli.Command) error {
	fmt.Println("dry run:", cmd.Bool("dry_run")) // want `OP306 --dry_run is not a flag of "app"`
	return nil
}

func main() {
	app := &cli.Command{Name: "app", Flags: []cli.Flag{&cli.BoolFlag{Name: "dry-run"}}, Action: apply}
	fmt.Println(app.Run(context.Background(), []string{"app", "--dry-run"}))
}
