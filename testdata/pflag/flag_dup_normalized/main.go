// Panics because the normalise function makes two differently spelt names equal.
package main

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"
)

func dashes(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	return pflag.NormalizedName(strings.ReplaceAll(name, "_", "-"))
}

func main() {
	fs := pflag.NewFlagSet("app", pflag.ContinueOnError)
	fs.SetNormalizeFunc(dashes)
	fs.String("log-file", "", "log destination")
	fs.String("log_file", "", "old spelling") // want `OP301 --log-file of the set "app" is already defined`
	fmt.Println(fs.Parse(nil))
}
