// "app ping --host db" fails, because the help flag of "ping" has -h and so keeps the whole inherited flag out.
package main

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v3"
)

func main() {
	app := &cli.Command{
		Name:     "app",
		Flags:    []cli.Flag{&cli.StringFlag{Name: "host", Aliases: []string{"h"}}}, // want `OP304 -h of --host is also the shorthand of the --help that urfave/cli adds; "app ping" accepts`
		Commands: []*cli.Command{{Name: "ping"}},
	}
	fmt.Println(app.Run(context.Background(), []string{"app", "ping", "--host", "db"}))
}
