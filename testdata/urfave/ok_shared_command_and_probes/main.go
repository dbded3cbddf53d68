// Runs normally: a shared command, a shared helper and a probe each find their flag somewhere or go without.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/urfave/cli/v3"
)

func describe(_ context.Context, cmd *cli.Command) error {
	fmt.Println(cmd.String("region"), cmd.Root().Bool("color"))
	if cmd.Value("zone") != nil {
		fmt.Println("zoned")
	}
	return nil
}

func main() {
	list := &cli.Command{Name: "list", Action: describe}
	app := &cli.Command{
		Name: "app",
		Flags: []cli.Flag{
			&cli.BoolWithInverseFlag{Name: "color"},
			&cli.StringFlag{Name: "config", Aliases: []string{"c"}, Local: true, Hidden: true},
		},
		Commands: []*cli.Command{
			{Name: "disks", Commands: []*cli.Command{list}, Flags: []cli.Flag{&cli.StringFlag{Name: "region"}}},
			{Name: "users", Commands: []*cli.Command{list}, Flags: []cli.Flag{&cli.IntFlag{Name: "count", Aliases: []string{"c"}, Hidden: true}}},
		},
	}
	fmt.Println(app.Run(context.Background(), os.Args))
}
