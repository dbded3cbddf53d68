// Runs normally: the command gives a helper's persistent flag a local twin with a variable, and both are found by name.
package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func addProject(cmd *cobra.Command) {
	cmd.PersistentFlags().StringP("project", "p", "", "project to use")
}

func main() {
	var project string
	cmd := &cobra.Command{Use: "link", Run: func(*cobra.Command, []string) { fmt.Println(project) }}
	addProject(cmd)
	cmd.Flags().StringVarP(&project, "project", "p", "", "project to link")
	cmd.SetArgs([]string{"-p", "atlas"})
	fmt.Println(cmd.Execute())
}
