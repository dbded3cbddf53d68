package prune // want package:"1 proven"

import "flag"

func Run(args []string) {
	set := flag.NewFlagSet("prune", flag.ExitOnError)
	set.Bool("force", false, "") // want `TEAM1 "prune" has --force`
	_ = set.Parse(args)
}
