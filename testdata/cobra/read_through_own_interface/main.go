// "app" fails: it has no --columns. The function that reads it knows nothing of cobra.
package main

import (
	"context"

	"github.com/spf13/cobra"
)

type options interface{ GetString(string) (string, error) }

func show(_ context.Context, o options) error {
	_, err := o.GetString("columns") // want `OP306 --columns is not a flag of "app"`
	return err
}

func main() {
	root := &cobra.Command{Use: "app", RunE: func(cmd *cobra.Command, _ []string) error { return show(cmd.Context(), cmd.Flags()) }}
	_ = root.Execute()
}
