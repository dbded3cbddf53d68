// Running "volume create" panics because its -n, defined in another package, meets the persistent -n two levels up.
package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/cases/cobra/inherited_shorthand_grandchild_package/volume"
)

var rootCmd = &cobra.Command{Use: "app"}

func init() {
	rootCmd.AddCommand(volume.Cmd)
	rootCmd.PersistentFlags().BoolP("dry-run", "n", false, "change nothing") // want `OP303 -n of "app volume create" is also the shorthand of --dry-run, inherited from "app"`
}

func main() {
	rootCmd.SetArgs([]string{"volume", "create"})
	fmt.Println(rootCmd.Execute())
}
