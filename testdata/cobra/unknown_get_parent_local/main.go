// GetString returns an error in the child because the parent's --config is local, not persistent.
package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func runSync(cmd *cobra.Command, _ []string) error {
	path, err := cmd.Flags().GetString("config") // want `OP306 --config is not a flag of "app sync", but a local flag of "app"`
	if err != nil {
		return err
	}
	fmt.Println(path)
	return nil
}

func main() {
	root := &cobra.Command{Use: "app", SilenceUsage: true}
	root.Flags().String("config", "app.toml", "settings file")
	root.AddCommand(&cobra.Command{Use: "sync", RunE: runSync})
	root.SetArgs([]string{"sync"})
	fmt.Println(root.Execute())
}
