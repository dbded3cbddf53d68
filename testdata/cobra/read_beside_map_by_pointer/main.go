// "app show --event" never shows events: the command is a key of a map, and reads a flag that it lacks.
package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func main() {
	extra := map[*cobra.Command]*pflag.FlagSet{}
	show := &cobra.Command{Use: "show", Run: func(cmd *cobra.Command, _ []string) {
		cmd.Println(cmd.Flags().Changed("all"))
		cmd.Println(cmd.Flags().Changed("events")) // want `OP306 --events`
	}}
	list := &cobra.Command{Use: "list", Run: func(cmd *cobra.Command, _ []string) { cmd.Println(cmd.Flags().Changed("wide")) }}
	extra[show] = pflag.NewFlagSet("output", pflag.ExitOnError)
	extra[show].Bool("all", false, "show everything")
	extra[show].Bool("event", false, "show events")
	show.Flags().AddFlagSet(extra[show])

	wide := map[*cobra.Command]string{list: "wide"}
	for cmd, name := range wide {
		cmd.Flags().Bool(name, false, "show more columns")
	}
	root := &cobra.Command{Use: "app"}
	root.AddCommand(show, list)
	_ = root.Execute()
}
