// kubectl runs this plugin as "kubectl trace". The first example is kubectl's own, and the last fails with "unknown flag".
package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{Use: "kubectl trace [flags]", Example: "kubectl get pods -A\n" +
		"kubectl trace start web\n" +
		"kubectl trace start web --follow"} // want `OP501 .* "kubectl trace start" has no flag --follow`
	root.AddCommand(&cobra.Command{Use: "start POD", Run: func(_ *cobra.Command, args []string) { fmt.Println(args) }})
	_ = root.Execute()
}
