// Execute fails before Run because the Version field is set and --version is not a bool flag.
package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func main() {
	cmd := &cobra.Command{Use: "install", Version: "1.4.0", SilenceUsage: true, Run: func(*cobra.Command, []string) {
		fmt.Println("installed")
	}}
	cmd.Flags().String("version", "latest", "release to install") // want `OP304 --version is of type string, but cobra reads it as a bool`
	cmd.SetArgs([]string{})
	fmt.Println(cmd.Execute())
}
