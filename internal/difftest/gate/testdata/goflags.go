package main

import (
	"fmt"

	"github.com/jessevdk/go-flags"
)

type tree = func(*flags.Parser)

var outcome string

func ran(id string, args []string) error {
	outcome = fmt.Sprint(id, args)
	return nil
}

func runAll() {
	p := flags.NewNamedParser("app", flags.PassDoubleDash)
	for _, t := range allTrees() {
		t(p)
	}
	_, _ = p.Parse()
}

func runOne(t tree, line []string) error {
	p := flags.NewNamedParser("app", flags.PassDoubleDash)
	t(p)
	rest, err := p.ParseArgs(line)
	_ = ran("", rest)
	return err
}
