// It panics: the second getter asks for another type than the first, which succeeded.
package main

import (
	"os"

	"github.com/spf13/pflag"
)

func main() {
	flags := pflag.NewFlagSet("app", pflag.ExitOnError)
	flags.Int("port", 80, "where to listen")
	_ = flags.Parse(os.Args[1:])
	if _, err := flags.GetInt("port"); err != nil {
		panic(err)
	}
	if _, err := flags.GetString("port"); err != nil { // want `OP307`
		panic(err)
	}
}
