// Package volume defines -n on a command that panics when run under a root with a persistent -n.
package volume

import "github.com/spf13/cobra"

// Cmd groups the volume commands.
var Cmd = &cobra.Command{Use: "volume"}

var createCmd = &cobra.Command{Use: "create", Run: func(*cobra.Command, []string) {}}

func init() {
	createCmd.Flags().StringP("name", "n", "", "volume name")
	Cmd.AddCommand(createCmd)
}
