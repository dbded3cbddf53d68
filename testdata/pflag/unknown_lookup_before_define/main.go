// Panics with a nil dereference because Lookup runs before the flag is defined.
package main

import (
	"fmt"

	"github.com/spf13/pflag"
)

func main() {
	fs := pflag.NewFlagSet("app", pflag.ContinueOnError)
	fs.Lookup("color").NoOptDefVal = "always" // want `OP306 --color is not a flag of the set "app", since it is defined only later`
	fs.String("color", "auto", "when to use colour")
	fmt.Println(fs.Parse(nil))
}
