// "app start" and "app stop" run: their package stores them in another's variables, from which main adds them.
package main

import (
	"github.com/spf13/cobra"

	_ "example.com/cases/cobra/ok_exported_registry/jobs"
	"example.com/cases/cobra/ok_exported_registry/registry"
)

func main() {
	root := &cobra.Command{Use: "app"}
	for _, entry := range registry.Entries {
		root.AddCommand(entry.Command)
	}
	root.AddCommand(registry.ByName["stop"])
	_ = root.Execute()
}
