package main

import (
	"fmt"

	"github.com/spf13/pflag"
)

type tree = func(*pflag.FlagSet)

var outcome string

func ran(id string, args []string) error {
	outcome = fmt.Sprint(id, args)
	return nil
}

func runAll() {
	allTrees()[0](pflag.CommandLine)
	pflag.Parse()
}

func runOne(t tree, line []string) error {
	set := pflag.NewFlagSet("app", pflag.ContinueOnError)
	t(set)
	err := set.Parse(line[1:])
	_ = ran("", set.Args())
	return err
}
