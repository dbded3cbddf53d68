// Both definitions succeed, then Execute panics when it merges the command's local and persistent -d.
package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{Use: "app"}
	root.PersistentFlags().BoolP("debug", "d", false, "log more")
	root.Flags().StringP("dir", "d", ".", "working directory") // want `OP302 -d of --dir in "app" is already the shorthand of --debug`
	fmt.Println("declared")
	root.SetArgs([]string{})
	fmt.Println(root.Execute())
}
