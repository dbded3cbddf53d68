// Runs cleanly: --server loses its -s before its set is merged, and each flag is read as the type that it says it has.
package main

import (
	"fmt"

	"github.com/spf13/pflag"
)

func main() {
	borrowed := pflag.NewFlagSet("borrowed", pflag.ExitOnError)
	borrowed.StringP("server", "s", "", "address")
	borrowed.VisitAll(func(f *pflag.Flag) {
		if f.Name == "server" {
			f.Shorthand = ""
		}
	})
	own := pflag.NewFlagSet("app", pflag.ExitOnError)
	own.StringSliceP("since", "s", nil, "times")
	own.AddFlagSet(borrowed)
	own.VisitAll(func(f *pflag.Flag) {
		if kind, _ := pflag.UnquoteUsage(f); kind == "strings" {
			list, err := own.GetStringSlice(f.Name)
			if err != nil {
				panic(err)
			}
			fmt.Println(list)
		}
	})
}
