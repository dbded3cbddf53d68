package main

import (
	"flag"
	"fmt"
)

type tree = func(*flag.FlagSet)

var outcome string

func ran(id string, args []string) error {
	outcome = fmt.Sprint(id, args)
	return nil
}

func runAll() {
	allTrees()[0](flag.CommandLine)
	flag.Parse()
}

func runOne(t tree, line []string) error {
	set := flag.NewFlagSet("app", flag.ContinueOnError)
	t(set)
	err := set.Parse(line[1:])
	_ = ran("", set.Args())
	return err
}
