// The flag never reaches viper, because the binding looks it up under another name.
package main

import (
	"fmt"

	"github.com/spf13/pflag"
	"github.com/spf13/viper"
)

func main() {
	pflag.String("log-level", "info", "how much to log")
	_ = viper.BindPFlag("log.level", pflag.Lookup("loglevel")) // want `OP306 --loglevel is not a flag here \(did you mean --log-level\?\)`
	pflag.Parse()
	fmt.Println(viper.GetString("log.level"))
}
