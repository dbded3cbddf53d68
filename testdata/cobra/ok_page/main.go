// A small tree with what the page once got wrong: namesakes, an overridden flag and a default that no float holds.
package main

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"
)

func main() {
	run := func(cmd *cobra.Command, args []string) { fmt.Println(cmd.Flags(), args) }
	root := &cobra.Command{Use: "hub"}
	root.PersistentFlags().StringP("repo", "R", "", "the repository")
	root.PersistentFlags().Int64("limit", math.MaxInt64, "the most to show, in a description that is too long for the narrow screen of a phone")
	browse := &cobra.Command{Use: "browse", Short: "Open the status of a pr", Run: run}
	browse.Flags().BoolP("raw", "r", false, "print the address")
	pr := &cobra.Command{Use: "pr", Short: "Work with pull requests"}
	view := &cobra.Command{Use: "status [number]", Long: "Show checks and reviews.", Example: "hub pr status 7", Run: run}
	view.Flags().Int64("limit", 5, "the most checks")
	pr.AddCommand(view)
	root.AddCommand(browse, pr, &cobra.Command{Use: "status", Run: run})
	_ = root.Execute()
}
