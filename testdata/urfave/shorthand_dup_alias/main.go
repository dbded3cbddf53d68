// Run fails because two flags of one command share the alias "p".
package main

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v3"
)

func main() {
	app := &cli.Command{Name: "app", Flags: []cli.Flag{
		&cli.IntFlag{Name: "port", Aliases: []string{"p"}},
		&cli.StringFlag{Name: "profile", Aliases: []string{"p"}}, // want `OP302 -p of --profile in "app" is already the shorthand of --port`
	}}
	fmt.Println(app.Run(context.Background(), []string{"app"}))
}
