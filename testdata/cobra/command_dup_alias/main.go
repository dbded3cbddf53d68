// Typing "rm" runs "remove", because an earlier sibling's alias wins over a later command's own name.
package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{Use: "app"}
	root.AddCommand(&cobra.Command{
		Use:     "remove",
		Aliases: []string{"rm"},
		Run:     func(*cobra.Command, []string) { fmt.Println("remove") },
	})
	root.AddCommand(&cobra.Command{
		Use: "rm", // want `OP308 "rm" of "app rm" is already an alias of "remove"`
		Run: func(*cobra.Command, []string) { fmt.Println("release manager") },
	})
	root.SetArgs([]string{"rm"})
	fmt.Println(root.Execute())
}
