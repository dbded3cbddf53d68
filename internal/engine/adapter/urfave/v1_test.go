package urfave_test

import (
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
)

func TestV1(t *testing.T) {
	adaptertest.Run(t, library.UrfaveV1, []adaptertest.Spec{{
		Says: "commands and flags are values, and one string lists a flag's spellings or variables",
		Main: `app := cli.NewApp()
	app.Name = os.Args[0]
	app.Flags = []cli.Flag{cli.StringFlag{Name: "c, config", EnvVar: "APP_CONFIG,CONFIG"}, &cli.BoolTFlag{Name: "color"}}
	app.Commands = []cli.Command{{Name: "remove", ShortName: "rm", Aliases: []string{"del"}, Subcommands: cli.Commands{{Name: "all"}}}}
	app.Run(os.Args)`,
		Shows: `command app
	--color bool default true
	--config, -c string $APP_CONFIG $CONFIG
	command app remove (also rm del)
	command app remove all`,
	}, {
		Says: "a getter looks only in the command, and a Global one only above it, so a program may ask both",
		Main: `(&cli.App{Name: "app", Flags: []cli.Flag{cli.StringFlag{Name: "host"}, cli.StringFlag{Name: "user"}, cli.BoolFlag{Name: "quiet"}}, Commands: []cli.Command{{
		Name: "ping", Flags: []cli.Flag{cli.StringFlag{Name: "port, p"}},
		Action: func(c *cli.Context) {
			fmt.Println(c.GlobalString("user"), c.Bool("quiet") || c.GlobalBool("quiet"), c.Parent().String("host"), c.String("p"))
			fmt.Println(c.String("host"))
			fmt.Println(c.GlobalString("port"))
		},
	}}}).Run(os.Args)`,
		Finds: []string{"OP306 --host", "OP306 --port"},
	}, {
		Says: "a command's help flag takes -h, unless that command hides it",
		Main: `(&cli.App{Name: "app", HideHelp: true, Commands: []cli.Command{
		{Name: "ping", Flags: []cli.Flag{cli.StringFlag{Name: "host, h"}}},
		{Name: "dial", Flags: []cli.Flag{cli.StringFlag{Name: "home, h"}}, HideHelp: true},
	}}).Run(os.Args)`,
		Finds: []string{"OP304 -h of --host"},
	}, {
		Says: "an App does not add a help flag that it has",
		Main: `(&cli.App{Name: "app", Flags: []cli.Flag{cli.BoolFlag{Name: "help, h", Usage: "show help"}}}).Run(os.Args)`,
	}, {
		Says: "before v1.22.3 NewApp sets a version, which takes -v",
		Main: verbose, Version: "v1.22.2",
		Finds: []string{"OP304 -v of --verbose"},
	}, {
		Says: "from v1.22.3 it sets none",
		Main: verbose, Version: "v1.22.3",
	}, {
		Says: "a copy of a command may be changed, and one that is never listed is an orphan",
		Decls: `var list = cli.Command{Name: "list"}
	var prune = cli.Command{Name: "prune"}`,
		Main: `old := list
	old.Name, old.Hidden = "ls", true
	(&cli.App{Name: "app", Commands: []cli.Command{list, old}}).Run(os.Args)`,
		Shows: `command app
	command app list
	command app ls (hidden)
	command prune`,
		Finds: []string{`OP103 command "prune"`},
	}})
}

const verbose = `app := cli.NewApp()
	app.Flags = []cli.Flag{cli.BoolFlag{Name: "verbose, v"}}
	app.Run(os.Args)`
