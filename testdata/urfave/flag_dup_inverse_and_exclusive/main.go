// Run fails because a flag of an exclusive group has the name of another's inverse.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/urfave/cli/v3"
)

func main() {
	app := &cli.Command{
		Name:  "app",
		Flags: []cli.Flag{&cli.BoolWithInverseFlag{Name: "cache"}},
		MutuallyExclusiveFlags: []cli.MutuallyExclusiveFlags{{Flags: [][]cli.Flag{
			{&cli.BoolFlag{Name: "offline"}},
			{&cli.BoolFlag{Name: "no-cache"}}, // want `OP301 --no-cache of "app" is already defined`
		}}},
	}
	fmt.Println(app.Run(context.Background(), os.Args))
}
