// Only the command added first runs, because a name is the first word of Use and both are called "get".
package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func newGetUserCmd() *cobra.Command {
	return &cobra.Command{Use: "get user", Run: func(*cobra.Command, []string) { fmt.Println("user") }}
}

func newGetTeamCmd() *cobra.Command {
	return &cobra.Command{Use: "get team", Run: func(*cobra.Command, []string) { fmt.Println("team") }} // want `OP308 "get" of "app get" is already the name of another command`
}

func main() {
	root := &cobra.Command{Use: "app"}
	root.AddCommand(newGetUserCmd(), newGetTeamCmd())
	root.SetArgs([]string{"get", "team"})
	fmt.Println(root.Execute())
}
