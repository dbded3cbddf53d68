// Panics in the constructor because the flag group names a parent's flag before the command has a parent.
package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func newShowCmd() *cobra.Command {
	cmd := &cobra.Command{Use: "show"}
	cmd.Flags().Bool("wide", false, "more columns")
	cmd.MarkFlagsMutuallyExclusive("wide", "json") // want `OP306 --json is not a flag of "app show" yet, since it inherits that from "app" only later`
	return cmd
}

func main() {
	root := &cobra.Command{Use: "app"}
	root.PersistentFlags().Bool("json", false, "print JSON")
	root.AddCommand(newShowCmd())
	fmt.Println(root.Execute())
}
