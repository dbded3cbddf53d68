// The definition succeeds, then Execute panics when cobra adds its own --help with shorthand -h.
package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func main() {
	cmd := &cobra.Command{Use: "connect", Run: func(*cobra.Command, []string) {}}
	cmd.Flags().StringP("host", "h", "", "server name") // want `OP304 -h of --host is also the shorthand of the --help that cobra adds`
	fmt.Println("declared")
	cmd.SetArgs([]string{})
	fmt.Println(cmd.Execute())
}
