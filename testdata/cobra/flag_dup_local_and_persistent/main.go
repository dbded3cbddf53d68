// Runs without complaint, but the local --region hides the persistent one on the same command, whose variable stays empty.
package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func main() {
	var shared, local string
	root := &cobra.Command{Use: "app", Run: func(*cobra.Command, []string) {
		fmt.Printf("shared=%q local=%q\n", shared, local)
	}}
	root.PersistentFlags().StringVar(&shared, "region", "", "region for all commands")
	root.Flags().StringVar(&local, "region", "", "region") // want `OP301 --region of "app" is both a local and a persistent flag`
	root.SetArgs([]string{"--region", "north"})
	fmt.Println(root.Execute())
}
