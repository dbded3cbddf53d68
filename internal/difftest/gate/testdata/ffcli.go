package main

import (
	"context"
	"fmt"
	"os"

	"github.com/peterbourgon/ff/v3/ffcli"
)

type tree = *ffcli.Command

var outcome string

func ran(id string, args []string) error {
	outcome = fmt.Sprint(id, args)
	return nil
}

func runAll() {
	_ = (&ffcli.Command{Name: "app", Subcommands: allTrees()}).ParseAndRun(context.Background(), os.Args[1:])
}

func runOne(t tree, line []string) error {
	return (&ffcli.Command{Name: "app", Subcommands: []tree{t}}).ParseAndRun(context.Background(), line)
}
