// The text is right once the reader fills in its placeholders. --loud is a switch, also in the set that it is copied to.
package main

import (
	"flag"
	"fmt"

	"github.com/spf13/cobra"
)

var releaseNotes = []string{"Use 'crates ship' to send one"}

func main() {
	var logging flag.FlagSet
	loud := logging.Bool("loud", false, "")
	logging.VisitAll(func(f *flag.Flag) { flag.Var(f.Value, f.Name, f.Usage) })

	root := &cobra.Command{Use: "crates", Long: "Don't add commands such as `crates repair`.", Example: `
		crates box open --loud --at YourShelfNumber store://[PROJECT ID]/top
		crates box open NAME OTHER_OPTIONS
		crates <<subcommand>> --at 7
		crates --your-usual-flags box open top
		crates box help`}
	root.PersistentFlags().AddGoFlagSet(flag.CommandLine)
	open := &cobra.Command{Use: "open NAME", Args: cobra.ExactArgs(1), Example: "crates box open --loud top"}
	open.Run = func(cmd *cobra.Command, args []string) { fmt.Println(cmd.Flags(), args, *loud, releaseNotes) }
	open.Flags().Int("at", 0, "")
	box := &cobra.Command{Use: "box"}
	box.AddCommand(open)
	root.AddCommand(box)
	_ = root.Execute()
}
