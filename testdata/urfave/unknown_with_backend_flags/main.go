// The flags come from backends behind an interface, and none of them is --rpc-timeout.
package main

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v3"
)

type backend interface{ Flags() []cli.Flag }

type local struct{}

func (local) Flags() []cli.Flag { return []cli.Flag{&cli.StringFlag{Name: "local-dir"}} }

func serve(backends []backend) error {
	app := &cli.Command{}
	app.Flags = []cli.Flag{&cli.DurationFlag{Name: "timeout"}}
	for _, b := range backends {
		app.Flags = slices.Concat(app.Flags, b.Flags())
	}
	app.Action = func(_ context.Context, cmd *cli.Command) error {
		fmt.Println(cmd.String("local-dir"))
		fmt.Println(cmd.Duration("rpc-timeout")) // want `OP306 --rpc-timeout is not a flag of "unknown_with_backend_flags"`
		return nil
	}
	return app.Run(context.Background(), os.Args)
}

func main() {
	fmt.Println(serve([]backend{local{}}))
}
