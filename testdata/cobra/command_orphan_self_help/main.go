// Nobody can run "cache": that it prints its own help is no use of it.
package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func newCacheCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:  "cache", // want `OP103 command "cache" is never added`
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(&cobra.Command{Use: "clear"})
	return cmd
}

func main() {
	root := &cobra.Command{Use: "app"}
	root.SetArgs([]string{"cache"})
	fmt.Println(root.Execute())
}
