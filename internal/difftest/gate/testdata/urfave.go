package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v3"
)

type tree = *cli.Command

var outcome string

func ran(id string, args []string) error {
	outcome = fmt.Sprint(id, args)
	return nil
}

func runAll() {
	_ = (&cli.Command{Name: "app", Commands: allTrees()}).Run(context.Background(), os.Args)
}

func runOne(t tree, line []string) error {
	root := &cli.Command{
		Name: "app", Commands: []tree{t}, Writer: io.Discard, ErrWriter: io.Discard, HideHelp: true,
		ExitErrHandler: func(context.Context, *cli.Command, error) {},
	}
	return root.Run(context.Background(), append([]string{"app"}, line...))
}
