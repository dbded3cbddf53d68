// Operations come from another package through wrappers and a table, and a projection takes the place of a group.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"example.com/cases/op/ok_packages/jobs"
	"example.com/cases/op/ok_packages/kit"
)

func main() {
	root := &cobra.Command{Use: "app"}
	root.PersistentFlags().String("region", "", "")
	for _, mount := range []func(*cobra.Command){jobs.Mount, kit.Mounter(jobs.JobCLI)} {
		mount(root)
	}
	if os.Getenv("SHOW") != "" {
		kit.Mounter(jobs.ShowCLI)(root)
	} else {
		kit.Mounter(kit.At(jobs.Show, "show"))(root)
	}
	_ = root.Execute()
}
