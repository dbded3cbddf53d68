package main

import (
	"flag"
	"os"

	"example.com/app/prune"
)

func main() {
	remove := flag.NewFlagSet("remove", flag.ExitOnError)
	remove.Bool("force", false, "") // want `TEAM1 "remove" has --force, but no --dry-run`
	_ = remove.Parse(os.Args[1:])

	reset := flag.NewFlagSet("reset", flag.ExitOnError)
	reset.Bool("force", false, "")
	reset.Bool("dry-run", false, "")
	_ = reset.Parse(os.Args[1:])

	plugin := flag.NewFlagSet("plugin", flag.ExitOnError)
	plugin.Bool("force", false, "")
	plugin.Bool(os.Getenv("EXTRA"), false, "")
	_ = plugin.Parse(os.Args[1:])

	prune.Run(os.Args[1:]) // its fault is reported there, and not again here
}
