// A library's own fault is reported there, and only what this tree adds is reported here.
package main

import (
	"github.com/opvet/opvet/op/opcobra"
	"github.com/spf13/cobra"

	"example.com/cases/op/library/jobs"
)

func main() {
	root := &cobra.Command{Use: "app"}
	root.PersistentFlags().StringP("level", "l", "", "") // want `^op/library/jobs/jobs.go:\d+:\d+: OP303 -l of "app list", for --lane, is also the shorthand of --level, inherited from "app"`
	opcobra.Mount(root, jobs.ListCLI, nil)
	_ = root.Execute()
}
