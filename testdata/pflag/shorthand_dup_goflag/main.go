// Panics in AddGoFlagSet because a one-letter standard flag also becomes the shorthand -v.
package main

import (
	"flag"
	"fmt"

	"github.com/spf13/pflag"
)

func main() {
	std := flag.NewFlagSet("logging", flag.ContinueOnError)
	std.Int("v", 0, "log level") // want `OP302 -v of --v in the set "app" is already the shorthand of --verbose`
	fs := pflag.NewFlagSet("app", pflag.ContinueOnError)
	fs.BoolP("verbose", "v", false, "log more")
	fs.AddGoFlagSet(std)
	fmt.Println(fs.Parse(nil))
}
