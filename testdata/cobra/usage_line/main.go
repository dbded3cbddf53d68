// Typing what a marked usage line shows is refused, and the help of --plan reads "--plan disks plans list".
package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func main() {
	run := func(cmd *cobra.Command, args []string) { fmt.Println(cmd.Flags(), args) }
	root := &cobra.Command{Use: "disks", Run: run}
	root.Flags().String("plan", "", "see `disks list`") // want `OP504 the help shows "--plan disks list"`
	root.Flags().String("at", "", "a `host port` pair; see `disks list`")
	root.AddCommand(
		&cobra.Command{Use: "attach", Args: cobra.ExactArgs(1), Run: run},          // want `OP504 .* shows no argument, but the command takes 1 argument`
		&cobra.Command{Use: "copy <from>", Args: cobra.ExactArgs(2), Run: run},     // want `OP504 .* shows only 1 argument`
		&cobra.Command{Use: "list [filter]", Args: cobra.NoArgs, Run: run},         // want `OP504 .* takes no arguments`
		&cobra.Command{Use: "detach [disk]", Args: cobra.ExactArgs(1), Run: run},   // brackets often mark a placeholder
		&cobra.Command{Use: "join DISK...", Args: cobra.MinimumNArgs(2), Run: run}, // dots stand for the rest
		&cobra.Command{Use: "grow --to SIZE [flags]", Args: cobra.NoArgs, Run: run},
	)
	_ = root.Execute()
}
