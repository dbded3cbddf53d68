// Runs normally: viper's keys need not be the names of flags.
package main

import (
	"fmt"

	"github.com/spf13/pflag"
	"github.com/spf13/viper"
)

func main() {
	pflag.String("log-level", "info", "how much to log")
	_ = viper.BindPFlag("log.level", pflag.Lookup("log-level"))
	_ = viper.BindPFlags(pflag.CommandLine)
	pflag.Parse()
	fmt.Println(viper.GetString("log.level"), viper.GetString("from.file"))
}
