// Execute panics, even for a different command, because a GroupID names no group of the parent.
package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{Use: "app"}
	root.AddGroup(&cobra.Group{ID: "admin", Title: "Administration:"})
	root.AddCommand(&cobra.Command{Use: "status", Run: func(*cobra.Command, []string) {}})
	root.AddCommand(&cobra.Command{Use: "reset", GroupID: "administration"}) // want `OP309 group "administration" of "app reset" is no group of "app"`
	root.SetArgs([]string{"status"})
	fmt.Println(root.Execute())
}
