// "app add" runs: each read of a flag that it lacks is one that does without.
package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"
)

func insecure(cmd *cobra.Command) bool {
	on, err := cmd.Flags().GetBool("insecure")
	return err == nil && cmd.Flag("insecure").Changed && on
}

func hasIDs(cmd *cobra.Command, flag string) bool {
	ids, _ := cmd.Flags().GetStringArray(flag)
	return len(ids) > 0
}

func engine(cmd *cobra.Command) error {
	if cmd.CalledAs() == "migrate" {
		if _, err := cmd.Flags().GetBool("migrate-db"); err != nil {
			return errors.New("migrate needs --migrate-db")
		}
	}
	return nil
}

func main() {
	root := &cobra.Command{Use: "app"}
	add := &cobra.Command{Use: "add", Run: func(cmd *cobra.Command, _ []string) {
		if err := engine(cmd); err != nil {
			os.Exit(1)
		}
		cmd.Println(insecure(cmd), hasIDs(cmd, ""))
	}}
	root.AddCommand(add)
	_ = root.Execute()
}
