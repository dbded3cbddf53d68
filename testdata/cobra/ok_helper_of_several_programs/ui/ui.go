// Package ui serves programs that have a --theme, and those that have none.
package ui

import "github.com/spf13/cobra"

func Open(cmd *cobra.Command) string { return "theme " + theme(cmd) }

func theme(cmd *cobra.Command) string {
	name, _ := cmd.Flags().GetString("theme")
	return name
}
