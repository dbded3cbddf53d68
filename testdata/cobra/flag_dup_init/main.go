// Panics during package initialisation because a second init function defines --config on the same command.
package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

var rootCmd = &cobra.Command{Use: "app"}

var configPath, legacyPath string

func init() {
	rootCmd.PersistentFlags().StringVar(&configPath, "config", "", "settings file")
}

func init() {
	rootCmd.PersistentFlags().StringVar(&legacyPath, "config", "", "old settings file") // want `OP301 --config of "app" is already defined`
}

func main() {
	rootCmd.SetArgs([]string{})
	fmt.Println(rootCmd.Execute())
}
