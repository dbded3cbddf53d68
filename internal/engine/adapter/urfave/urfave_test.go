package urfave_test

import (
	"testing"

	"github.com/opvet/opvet/internal/engine/adapter/adaptertest"
	"github.com/opvet/opvet/internal/engine/library"
)

func TestV3(t *testing.T) {
	adaptertest.Run(t, library.UrfaveV3, []adaptertest.Spec{{
		Says: "several subcommands may take the shorthand of a flag that is for the root's own action, unless they read that flag",
		Main: `reads := func(a, b string) cli.ActionFunc {
		return func(_ context.Context, c *cli.Command) error { fmt.Println(c.Bool(a), c.Bool(b)); return nil }
	}
	force := func() []cli.Flag { return []cli.Flag{&cli.BoolFlag{Name: "force", Aliases: []string{"f"}}} }
	(&cli.Command{Name: "app", Action: reads("full", "full"), Flags: []cli.Flag{&cli.BoolFlag{Name: "full", Aliases: []string{"f"}}}, Commands: []*cli.Command{
		{Name: "copy", Flags: force(), Action: reads("force", "force")},
		{Name: "move", Flags: []cli.Flag{&cli.BoolFlag{Name: "fast", Aliases: []string{"f"}}}, Action: reads("fast", "full")},
	}}).Run(context.Background(), os.Args)`,
		Finds: []string{`OP303 -f of "app move"`},
	}, {
		Says: "a flag has its spellings, sources and standing, and is passed down unless it is local",
		Main: `(&cli.Command{Name: "app", Version: "1", Flags: []cli.Flag{
		&cli.StringFlag{Name: "token", Aliases: []string{"t", "key"}, Sources: cli.EnvVars("APP_TOKEN", "TOKEN")},
		&cli.BoolFlag{Name: "debug", Hidden: true, Local: true},
		&cli.IntFlag{Name: "jobs", Value: 2, Sources: cli.NewValueSourceChain(cli.File("jobs"), cli.EnvVar("JOBS"))},
	}}).Run(context.Background(), os.Args)`,
		Shows: `command app
	--debug bool hidden
	--jobs int persistent, default 2, $JOBS
	--token, --key, -t string persistent, $APP_TOKEN $TOKEN
	--version, -v bool built in`,
	}, {
		Says: "a Validator that takes only some words gives choices",
		Main: `(&cli.Command{Name: "app", Flags: []cli.Flag{&cli.StringFlag{Name: "format", Local: true, Validator: func(s string) error {
		if !slices.Contains([]string{"json", "text"}, s) {
			return errors.New("unknown format")
		}
		return nil
	}}}}).Run(context.Background(), os.Args)`,
		Shows: `command app
	--format string one of json|text`,
	}, {
		Says: "flags of one list of an exclusive group may be given together",
		Main: `(&cli.Command{Name: "app", MutuallyExclusiveFlags: []cli.MutuallyExclusiveFlags{{Required: true, Flags: [][]cli.Flag{
		{&cli.BoolFlag{Name: "all", Local: true}},
		{&cli.IntFlag{Name: "from", Local: true}, &cli.IntFlag{Name: "to", Local: true}},
	}}}}).Run(context.Background(), os.Args)`,
		Shows: `command app
	--all bool
	--from int
	--to int
	at least one of: --all --from --to
	at most one of: --all --from
	at most one of: --all --to`,
	}, {
		Says: "each argument takes its share before the next gets any",
		Main: `(&cli.Command{Name: "app", Arguments: []cli.Argument{
		&cli.StringArg{Name: "target"}, &cli.StringArgs{Name: "files", Min: 1, Max: -1},
	}}).Run(context.Background(), os.Args)`,
		Shows: `command app
	arguments: 2 or more
	<target> string
	<files> string required`,
	}, {
		Says:  "before v3.17.0 a read finds the nearest ancestor's flag, even a local one",
		Decls: pastLocal, Main: `app.Run(context.Background(), os.Args)`, Version: "v3.16.3",
		Finds: []string{"OP307 --level is of type string"},
	}, {
		Says:  "from v3.17.0 it finds the flag that is passed down",
		Decls: pastLocal, Main: `app.Run(context.Background(), os.Args)`, Version: "v3.17.0",
	}, {
		Says: "levels that share their commands are listed only so often",
		Main: `var level []*cli.Command
	for range 24 {
		level = []*cli.Command{{Name: "left", Commands: level}, {Name: "right", Commands: level}}
	}
	(&cli.Command{Name: "app", Commands: level}).Run(context.Background(), os.Args)`,
		Check: adaptertest.CutShort,
	}})
}

func TestV2(t *testing.T) {
	adaptertest.Run(t, library.UrfaveV2, []adaptertest.Spec{{
		Says: "no flag is passed down, but a command can read those of its ancestors",
		Main: `(&cli.App{Name: "app", Flags: []cli.Flag{&cli.StringFlag{Name: "host", EnvVars: []string{"HOST"}}}, Commands: []*cli.Command{{
		Name: "ping", Hidden: true,
		Action: func(c *cli.Context) error { return errors.New(c.String("host") + c.String("port")) },
	}}}).Run(os.Args)`,
		Shows: `command app
	--host string $HOST
	command app ping (hidden)`,
		Finds: []string{"OP306 --port"},
	}, {
		Says: "the help command takes the alias h, unless it is hidden",
		Main: `(&cli.App{Name: "app", Commands: []*cli.Command{{Name: "history", Aliases: []string{"h"}}}}).Run(os.Args)
	(&cli.App{Name: "plain", HideHelpCommand: true, Commands: []*cli.Command{{Name: "history", Aliases: []string{"h"}}}}).Run(os.Args)`,
		Finds: []string{`OP308 "h" of "app history"`},
	}, {
		Says: "a flag with a computed name can be only what its prefix allows",
		Main: `(&cli.App{
		Name: "app", Flags: []cli.Flag{&cli.StringFlag{Name: "log-" + os.Getenv("PART")}},
		Action: func(c *cli.Context) error { return errors.New(c.String("log-level") + c.String("level")) },
	}).Run(os.Args)`,
		Finds: []string{"OP306 --level"},
	}})
}

// pastLocal reads a flag that the root passes down, below a command that has a local one of the same name.
const pastLocal = `var app = &cli.Command{Name: "app", Flags: []cli.Flag{&cli.IntFlag{Name: "level"}}, Commands: []*cli.Command{{
	Name: "mid", Flags: []cli.Flag{&cli.StringFlag{Name: "level", Local: true}},
	Commands: []*cli.Command{{Name: "leaf", Action: func(_ context.Context, c *cli.Command) error { return fmt.Errorf("%d", c.Int("level")) }}},
}}}`
