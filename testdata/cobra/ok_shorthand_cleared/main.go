// "app logs -s 1h" runs: the root's --server has given up its -s by the time that cobra merges it.
package main

import "github.com/spf13/cobra"

func main() {
	root := &cobra.Command{Use: "app"}
	root.PersistentFlags().StringP("server", "s", "", "")
	root.PersistentFlags().Lookup("server").Shorthand = ""
	logs := &cobra.Command{Use: "logs", Run: func(*cobra.Command, []string) {}}
	logs.Flags().StringP("since", "s", "", "")
	root.AddCommand(logs)
	_ = root.Execute()
}
