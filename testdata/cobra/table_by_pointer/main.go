// "app list" fails, because its table has "limit" and no "limits". A table that is lent by pointer is still known.
package main

import "github.com/spf13/cobra"

type param struct{ kind string }

type spec struct {
	name   string
	params map[string]*param
}

var list = spec{name: "list", params: map[string]*param{"limit": {kind: "int"}, "label": {kind: "text"}}}

func command(s *spec, run func(*cobra.Command, []string) error) *cobra.Command {
	cmd := &cobra.Command{Use: s.name, RunE: run}
	for name, p := range s.params {
		switch p.kind {
		case "int":
			cmd.Flags().Int(name, 0, "")
		case "text":
			cmd.Flags().String(name, "", "")
		}
	}
	return cmd
}

func main() {
	root := &cobra.Command{Use: "app"}
	root.AddCommand(command(&list, func(cmd *cobra.Command, _ []string) error {
		_, err := cmd.Flags().GetInt("limits") // want `OP306 --limits is not a flag of "app list"`
		return err
	}))
	_ = root.Execute()
}
