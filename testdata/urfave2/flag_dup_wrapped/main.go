// Run panics: a wrapped flag keeps its names, and a one-letter name is a shorthand too.
package main

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"
)

type secretFlag struct{ *cli.StringFlag }

func (secretFlag) GetDefaultText() string { return "hidden" }

func main() {
	app := &cli.App{Name: "app", Flags: []cli.Flag{
		secretFlag{&cli.StringFlag{Name: "token", Aliases: []string{"k", "t"}}},
		&cli.StringFlag{Name: "token"},                           // want `OP301 --token of "app" is already defined`
		&cli.DurationFlag{Name: "t"},                             // want `OP302 -t of --t in "app" is already the shorthand of --token`
		&cli.BoolFlag{Name: "quiet", Aliases: []string{"quiet"}}, // want `OP301 --quiet of "app" has the spelling "quiet" twice`
	}}
	fmt.Println(app.Run(os.Args))
}
