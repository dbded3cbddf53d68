// No flag is required, because the helper marks each by its settings key. That is one fault, not one for each flag.
package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

func required(cmd *cobra.Command, name string) {
	cmd.Flags().String(name, "", "")
	_ = cmd.MarkFlagRequired(cmd.Name() + "." + name) // want `OP306 --deploy.region is not a flag of "deploy"`
}

func exitIfError(err error) {
	if err == nil {
		return
	}
	os.Exit(1)
}

func main() {
	cmd := &cobra.Command{Use: "deploy", Run: func(cmd *cobra.Command, _ []string) {
		if stat, _ := os.Stat("."); !stat.IsDir() {
			os.Exit(2)
		}
		force, err := cmd.Flags().GetBool("overwrite") // want `OP306 --overwrite is not a flag of "deploy"`
		exitIfError(err)
		fmt.Println(force)
	}}
	required(cmd, "region")
	required(cmd, "image")
	cmd.SetArgs([]string{})
	fmt.Println(cmd.Execute())
}
