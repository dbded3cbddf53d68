package main

import "github.com/alecthomas/kong"

var outcome string

func runAll() { kong.Parse(&allTrees{}) }

func runOne(grammar any, line []string) error {
	parser, err := kong.New(grammar)
	if err != nil {
		return err
	}
	ctx, err := parser.Parse(line)
	if err == nil {
		outcome = ctx.Selected().Tag.Get("id")
	}
	return err
}
