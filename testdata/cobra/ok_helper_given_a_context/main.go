// Runs cleanly: the loader, which finds the flags in its context, does without --region.
package main

import (
	"github.com/spf13/cobra"

	"example.com/cases/cobra/ok_helper_given_a_context/config"
)

func main() {
	root := &cobra.Command{Use: "app", Run: func(cmd *cobra.Command, _ []string) {
		cmd.Println(config.Load(config.With(cmd.Context(), cmd.Flags())))
	}}
	_ = root.Execute()
}
