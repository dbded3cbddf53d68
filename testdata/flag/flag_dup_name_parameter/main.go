// Panics in the second helper call because both calls pass "o" as the short name.
package main

import (
	"flag"
	"fmt"
)

func both(fs *flag.FlagSet, p *string, long, short string) {
	fs.StringVar(p, long, "", long)
	fs.StringVar(p, short, "", "short for -"+long)
}

func main() {
	var output, owner string
	fs := flag.NewFlagSet("app", flag.ContinueOnError)
	both(fs, &output, "output", "o")
	both(fs, &owner, "owner", "o") // want `OP301 -o of the set "app" is already defined`
	fmt.Println(fs.Parse(nil))
}
