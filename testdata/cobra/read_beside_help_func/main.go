// "app" fails: it has no --depth. Its help hands it to a template, but only once the command line is parsed.
package main

import (
	"text/template"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{Use: "app", RunE: func(cmd *cobra.Command, _ []string) error {
		_, err := cmd.Flags().GetInt("depth") // want `OP306 --depth is not a flag of "app"`
		return err
	}}
	root.SetUsageFunc(func(cmd *cobra.Command) error {
		return template.Must(template.New("").Parse("{{.Use}}\n")).Execute(cmd.OutOrStdout(), root)
	})
	_ = root.Execute()
}
