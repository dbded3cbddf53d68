// Runs cleanly: LocalFlags returns the same set each time, with the flag that was defined in it.
package main

import "github.com/spf13/cobra"

func main() {
	root := &cobra.Command{Use: "app", Run: func(*cobra.Command, []string) {}}
	root.LocalFlags().Bool("quiet", false, "")
	root.LocalFlags().Lookup("quiet").Hidden = true
	_ = root.Execute()
}
