// Changed reports false although -f was given, because it takes long names only.
package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func main() {
	cmd := &cobra.Command{Use: "remove", Run: func(cmd *cobra.Command, _ []string) {
		fmt.Println("changed:", cmd.Flags().Changed("f")) // want `OP306 --f is not a flag of "remove", but the shorthand of --force`
	}}
	cmd.Flags().BoolP("force", "f", false, "do not ask")
	cmd.SetArgs([]string{"-f"})
	fmt.Println(cmd.Execute())
}
