// "app login" panics, since its -p is the root's. Removing "app old" spares only that one.
package main

import "github.com/spf13/cobra"

func drop(root *cobra.Command, path ...string) {
	if found, rest, _ := root.Find(path); len(rest) == 0 {
		root.RemoveCommand(found)
	}
}

func main() {
	root := &cobra.Command{Use: "app"}
	root.PersistentFlags().StringP("project", "p", "", "")
	login := &cobra.Command{Use: "login", Run: func(*cobra.Command, []string) {}}
	login.Flags().StringP("password", "p", "", "") // want `OP303 -p of "app login"`
	old := &cobra.Command{Use: "old", Aliases: []string{"legacy"}}
	old.Flags().StringP("port", "p", "", "")
	root.AddCommand(login, old)
	drop(root, "legacy")
	drop(root, "absent")
	_ = root.Execute()
}
