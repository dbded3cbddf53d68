// Runs cleanly: the helper that it shares with other programs does without --theme.
package main

import (
	"github.com/spf13/cobra"

	"example.com/cases/cobra/ok_helper_of_several_programs/ui"
)

func main() {
	root := &cobra.Command{Use: "app", Run: func(cmd *cobra.Command, _ []string) { cmd.Println(ui.Open(cmd)) }}
	_ = root.Execute()
}
