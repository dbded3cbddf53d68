package main

import (
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"
)

type tree = *cli.Command

var outcome string

func ran(id string, args []string) error {
	outcome = fmt.Sprint(id, args)
	return nil
}

func runAll() { _ = (&cli.App{Name: "app", Commands: allTrees()}).Run(os.Args) }

func runOne(t tree, line []string) error {
	app := &cli.App{Name: "app", Commands: []tree{t}, Writer: io.Discard, ErrWriter: io.Discard, ExitErrHandler: func(*cli.Context, error) {}}
	return app.Run(append([]string{"app"}, line...))
}
