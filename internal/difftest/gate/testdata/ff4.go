package main

import (
	"context"
	"fmt"
	"os"

	"github.com/peterbourgon/ff/v4"
)

type tree = func(*ff.FlagSet) *ff.Command

var outcome string

func ran(id string, args []string) error {
	outcome = fmt.Sprint(id, args)
	return nil
}

func runAll() {
	set := ff.NewFlagSet("app")
	root := &ff.Command{Name: "app", Flags: set}
	for _, t := range allTrees() {
		root.Subcommands = append(root.Subcommands, t(set))
	}
	_ = root.ParseAndRun(context.Background(), os.Args[1:])
}

func runOne(t tree, line []string) error {
	set := ff.NewFlagSet("app")
	return (&ff.Command{Name: "app", Flags: set, Subcommands: []*ff.Command{t(set)}}).ParseAndRun(context.Background(), line)
}
