// The command runs without --project because MarkFlagRequired does not see a persistent flag that has not been merged yet.
package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

var rootCmd = &cobra.Command{Use: "app", Run: func(*cobra.Command, []string) { fmt.Println("ran") }}

func init() {
	rootCmd.PersistentFlags().String("project", "", "project name")
	rootCmd.MarkFlagRequired("project") // want `OP306 --project is not a flag of "app" yet, since its persistent flags are merged only when it runs`
}

func main() {
	rootCmd.SetArgs([]string{})
	fmt.Println(rootCmd.Execute())
}
