// Root help and a sibling command work, and only running "deploy" panics, because its -c meets the root's persistent -c.
package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"
)

func newDeployCmd() *cobra.Command {
	cmd := &cobra.Command{Use: "deploy", Run: func(*cobra.Command, []string) {}}
	cmd.Flags().StringP("cluster", "c", "", "target cluster") // want `OP303 -c of "app deploy" is also the shorthand of --config, inherited from "app"`
	return cmd
}

func main() {
	root := &cobra.Command{Use: "app"}
	root.SetOut(io.Discard)
	root.PersistentFlags().StringP("config", "c", "", "settings file")
	root.AddCommand(newDeployCmd(), &cobra.Command{Use: "status", Run: func(*cobra.Command, []string) {}})
	for _, arg := range []string{"--help", "status", "deploy"} {
		root.SetArgs([]string{arg})
		fmt.Println(arg, root.Execute())
	}
}
