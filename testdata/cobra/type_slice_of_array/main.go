// GetStringSlice returns an error on a StringArray flag although both hold a []string.
package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func main() {
	cmd := &cobra.Command{Use: "tag", SilenceUsage: true, RunE: func(cmd *cobra.Command, _ []string) error {
		labels, err := cmd.Flags().GetStringSlice("label") // want `OP307 --label is of type stringArray`
		fmt.Println(labels)
		return err
	}}
	cmd.Flags().StringArray("label", nil, "label to add")
	cmd.SetArgs([]string{"--label", "blue"})
	fmt.Println(cmd.Execute())
}
