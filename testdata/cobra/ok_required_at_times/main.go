// Both examples run: --preview is required only by "app init --fast", and --token only where CI is set.
package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

func main() {
	show := func(cmd *cobra.Command, _ []string) { fmt.Println(cmd.Flags()) }
	root := &cobra.Command{Use: "app"}
	root.PersistentFlags().Bool("preview", false, "")
	list := &cobra.Command{Use: "list", Example: "app list", Run: show}
	list.Flags().String("token", "", "")
	if os.Getenv("CI") != "" {
		_ = list.MarkFlagRequired("token")
	}
	create := &cobra.Command{Use: "init", Example: "app init", Run: show, PreRun: func(cmd *cobra.Command, _ []string) {
		if cmd.Flags().Changed("fast") {
			_ = cmd.MarkFlagRequired("preview")
		}
	}}
	create.Flags().Bool("fast", false, "")
	root.AddCommand(list, create)
	_ = root.Execute()
}
