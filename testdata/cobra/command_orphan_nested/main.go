// Typing "cache clear" prints the help of "cache" and returns no error, because the clear constructor is never called.
package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func newSizeCmd() *cobra.Command {
	return &cobra.Command{Use: "size", Run: func(*cobra.Command, []string) { fmt.Println("size") }}
}

func newClearCmd() *cobra.Command {
	return &cobra.Command{Use: "clear", Run: func(*cobra.Command, []string) { fmt.Println("cleared") }} // want `OP103 command "clear" is never added to a parent nor executed`
}

func main() {
	cache := &cobra.Command{Use: "cache"}
	cache.AddCommand(newSizeCmd())
	root := &cobra.Command{Use: "app"}
	root.AddCommand(cache)
	root.SetArgs([]string{"cache", "clear"})
	fmt.Println(root.Execute())
}
