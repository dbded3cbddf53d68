// Panics while the command is built because a helper in another package has already defined --output.
package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/cases/cobra/flag_dup_helper_package/printing"
)

func newListCmd() *cobra.Command {
	cmd := &cobra.Command{Use: "list"}
	printing.AddFlags(cmd)
	cmd.Flags().String("output", "", "file to write") // want `OP301 --output of "list" is already defined`
	return cmd
}

func main() {
	fmt.Println(newListCmd().Execute())
}
