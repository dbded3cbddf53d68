package main

import (
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/hashicorp/cli"
)

type tree = func(map[string]cli.CommandFactory)

var outcome string

func ran(id string, args []string) error {
	outcome = fmt.Sprint(id, args)
	return nil
}

type command struct {
	id     string
	define func(*flag.FlagSet)
}

func (*command) Help() string     { return "" }
func (*command) Synopsis() string { return "" }

func (c *command) Run(args []string) int {
	set := flag.NewFlagSet(c.id, flag.ContinueOnError)
	if c.define(set); set.Parse(args) != nil {
		return 1
	}
	_ = ran(c.id, set.Args())
	return 0
}

func runAll() {
	commands := map[string]cli.CommandFactory{}
	for _, t := range allTrees() {
		t(commands)
	}
	_, _ = (&cli.CLI{Name: "app", Args: os.Args[1:], Commands: commands}).Run()
}

func runOne(t tree, line []string) error {
	commands := map[string]cli.CommandFactory{}
	t(commands)
	_, err := (&cli.CLI{Name: "app", Args: line, Commands: commands, HelpWriter: io.Discard, ErrorWriter: io.Discard}).Run()
	return err
}
