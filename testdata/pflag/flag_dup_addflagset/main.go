// AddFlagSet skips the second --retries without complaint, so its variable keeps the default.
package main

import (
	"fmt"

	"github.com/spf13/pflag"
)

func main() {
	fs := pflag.NewFlagSet("app", pflag.ContinueOnError)
	jobs := fs.Int("retries", 1, "job retries")
	network := pflag.NewFlagSet("network", pflag.ContinueOnError)
	dials := network.Int("retries", 3, "dial retries") // want `OP301 --retries of the set "app" is already defined`
	fs.AddFlagSet(network)
	err := fs.Parse([]string{"--retries", "9"})
	fmt.Println(*jobs, *dials, err)
}
