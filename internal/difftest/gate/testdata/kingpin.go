package main

import (
	"fmt"
	"io"
	"os"

	"github.com/alecthomas/kingpin/v2"
)

type tree = func(*kingpin.Application)

var outcome string

func ran(id string, args []string) error {
	outcome = fmt.Sprint(id, args)
	return nil
}

func runAll() {
	app := kingpin.New("app", "")
	for _, t := range allTrees() {
		t(app)
	}
	_, _ = app.Parse(os.Args[1:])
}

func runOne(t tree, line []string) error {
	app := kingpin.New("app", "").Terminate(nil).Writer(io.Discard)
	t(app)
	path, err := app.Parse(line)
	_ = ran(path, nil)
	return err
}
