// Running "fetch" panics because cobra adopts pflag.CommandLine as persistent root flags, and its -q meets the child's.
package main

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var quiet = pflag.BoolP("quiet", "q", false, "print nothing")

func main() {
	fetch := &cobra.Command{Use: "fetch", Run: func(cmd *cobra.Command, _ []string) { fmt.Println(*quiet, cmd.Flag("query").Value) }}
	fetch.Flags().StringP("query", "q", "", "filter") // want `OP303 -q of "app fetch" is also the shorthand of --quiet, inherited from the global flag set`
	root := &cobra.Command{Use: "app"}
	root.AddCommand(fetch)
	root.SetArgs([]string{"fetch"})
	fmt.Println(root.Execute())
}
