// "app ls" runs: it overrides the root's --builder, as it may, and then merges what it inherits for its manual.
package main

import "github.com/spf13/cobra"

func hide(cmd *cobra.Command) *string { return cmd.Flags().String("builder", "", "") }

func main() {
	root := &cobra.Command{Use: "app"}
	root.PersistentFlags().StringVar(new(string), "builder", "", "")
	ls := &cobra.Command{Use: "ls", Run: func(*cobra.Command, []string) {}}
	hide(ls)
	root.AddCommand(ls)
	ls.Flags().AddFlagSet(ls.InheritedFlags())
	_ = root.Execute()
}
