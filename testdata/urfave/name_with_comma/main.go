// Passing -o fails because everything after the comma in the name is dropped.
package main

import (
	"context"
	"fmt"
	"io"

	"github.com/urfave/cli/v3"
)

func main() {
	app := &cli.Command{Name: "app", Writer: io.Discard, Flags: []cli.Flag{
		&cli.StringFlag{Name: "output, o"}, // want `OP305 flag name "output, o" is cut at its first comma or space, so nobody can pass the rest`
	}}
	fmt.Println(app.Run(context.Background(), []string{"app", "-o", "json"}))
}
